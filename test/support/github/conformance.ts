import { dereference, lookUp, type Operation, type OperationMatch, parametersOf } from "./api-description.ts";
import { errorReply, type Incoming, notFound, Refusal, type Reply } from "./exchange.ts";
import { schemaProblems } from "./schema-problems.ts";

/** Holds a request to the description and returns its body. What GitHub would ignore is recorded, not refused. */
export function checkRequest(request: Incoming, match: OperationMatch): Record<string, unknown> {
  checkParameters(request, match);
  return checkBody(request, match.operation);
}

export function replyProblems(operation: Operation, reply: Reply): string[] {
  const described = operation.responses[reply.status];
  if (!described) {
    // Errors that any route can give, such as 401, are mostly left out of the description.
    if (reply.status >= 400) return schemaProblems(lookUp("#/components/schemas/basic-error"), reply.json, "reply");
    return [`status ${reply.status} is not described`];
  }
  const schema = dereference(described).content?.["application/json"]?.schema;
  const problems = schema && reply.json !== undefined ? schemaProblems(schema, reply.json, "reply") : [];
  // GitHub sends null for a fork that was deleted, although its description does not allow it.
  return problems.filter((problem) => !problem.endsWith("/head/repo must be object"));
}

function checkParameters(request: Incoming, { operation, pathValues }: OperationMatch): void {
  const parameters = parametersOf(operation);
  for (const name of request.query.keys()) {
    if (!parameters.some((parameter) => parameter.in === "query" && parameter.name === name)) {
      request.recordViolation(`query parameter ${name} is not described`);
    }
  }
  for (const { name, in: place, required, schema } of parameters) {
    const text = place === "path" ? pathValues[name] : request.query.get(name);
    if (text === null && !required) continue;
    const isInteger = dereference(schema).type === "integer";
    const [problem] = schemaProblems(schema, isInteger && /^-?\d+$/.test(text ?? "") ? Number(text) : text, name);
    if (!problem) continue;
    if (place === "path") throw notFound(problem);
    // A bad page number falls back to its default.
    if (!isInteger) throw invalidRequest(problem);
    request.recordViolation(problem);
  }
}

function checkBody(request: Incoming, operation: Operation): Record<string, unknown> {
  const schema = operation.requestBody?.content?.["application/json"]?.schema;
  if (!schema) {
    if (request.body.length > 0) request.recordViolation("the operation takes no body");
    return {};
  }
  if (request.body.length === 0 && !operation.requestBody?.required) return {};
  const body = parseBody(request.body);
  const problems = schemaProblems(schema, body, "body");
  if (problems.length > 0) throw invalidRequest(problems.join("; "));
  const { properties = {} } = dereference(schema);
  for (const name of Object.keys(body)) {
    if (!Object.hasOwn(properties, name)) request.recordViolation(`body/${name} is not described`);
  }
  return body;
}

function parseBody(body: Buffer): Record<string, unknown> {
  try {
    return JSON.parse(body.toString() || "null");
  } catch {
    throw new Refusal("the body is not JSON", errorReply(400, "Problems parsing JSON"));
  }
}

function invalidRequest(problem: string): Refusal {
  return new Refusal(problem, errorReply(422, `Invalid request.\n\n${problem}`));
}
