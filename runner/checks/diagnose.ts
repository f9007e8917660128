import { stringify } from "yaml";
import type { Diagnosis } from "../../crds/report.ts";
import { describeRefusal, refusedCalls } from "../confirm/refused-calls.ts";
import type { Call } from "../gateway/protocol.ts";
import { missingVariableIn } from "../project/detect/variables/missing.ts";
import type { StageFailure } from "../side/service.ts";

interface Symptoms extends StageFailure {
  refused: Call[];
}
type Diagnoser = (symptoms: Symptoms) => Diagnosis | undefined;

const memory: Diagnoser = ({ log, what, service }) =>
  /MemoryError|out of memory|Cannot allocate memory/i.test(log) || /SIGKILL|code 137\b/.test(what)
    ? {
        cause: "memory",
        text: "It seems to have run out of memory. In a cluster, the service can ask for more.",
        snippet: stringify({ services: { [service]: { resources: { memory: "4Gi" } } } }),
      }
    : undefined;

const port: Diagnoser = ({ log, what, service }) => {
  const [, found, wanted] = /listens on port (\d+), not on (\d+)/.exec(what) ?? [];
  if (found) {
    const text = `The server listens on port ${found}, but ${wanted} is expected. Make it read PORT, or name its port.`;
    return { cause: "port", text, snippet: stringify({ services: { [service]: { port: Number(found) } } }) };
  }
  return /EADDRINUSE|address already in use/i.test(log)
    ? { cause: "port", text: "Its port is taken. Give each service a port of its own, and make the server read PORT." }
    : undefined;
};

const missingVariable: Diagnoser = ({ log, service }) => {
  const name = missingVariableIn(log);
  if (!name) return undefined;
  const text = `It seems to need the variable ${name}. A side gets none of yours, so give it a test value.`;
  return {
    cause: "missing-variable",
    text,
    snippet: stringify({ services: { [service]: { env: { [name]: "test" } } } }),
  };
};

const missingProgram: Diagnoser = ({ log }) => {
  const [, program] = /^\S*sh: (?:(?:line )?\d+: )?(\S+): (?:command )?not found$/m.exec(log) ?? [];
  const text = `The program ${program} is not there. Install it in the install command, or in a cluster name an image that has it.`;
  return program ? { cause: "missing-program", text } : undefined;
};

const localServers: Record<string, string> = { 5432: "PostgreSQL", 3306: "MySQL", 27017: "MongoDB", 6379: "Redis" };

const missingServer: Diagnoser = ({ log }) => {
  const complaint = log.split("\n").find((line) => /refused/i.test(line) && /\b(5432|3306|27017|6379)\b/.test(line));
  const server = Object.entries(localServers).find(([number]) => complaint?.includes(number))?.[1];
  const text = `It needs ${server}, which a side does not have. Add a service that starts one, and name it under needs.`;
  return server ? { cause: "missing-program", text } : undefined;
};

const notAServer: Diagnoser = ({ stage, what, service }) =>
  stage === "start" && what.startsWith("exited with code 0")
    ? {
        cause: "port",
        text: "It ended without opening a port. If it is a command and not a server, switch start off.",
        snippet: stringify({ services: { [service]: { start: false } } }),
      }
    : undefined;

const refusal: Diagnoser = ({ refused, log }) => {
  const call = refused.find(({ host }) => log.includes(host)) ?? refused.at(-1);
  if (!call) return undefined;
  const { host, outcome, request } = call;
  if (outcome === "download-refused") {
    const text = `A download from ${host} was refused. Allow the host on the base branch.`;
    return { cause: "refused-download", text, snippet: stringify({ downloads: [host] }) };
  }
  if (outcome === "certificate-refused")
    return { cause: "unmocked-host", text: `It called ${host}, and ${describeRefusal(call)}.` };
  if (outcome !== "unmocked")
    return { cause: "unmocked-host", text: `It tried to reach ${host}, which no mock can stand in for.` };
  const mock = { when: request.replace(/\?.*/, ""), reply: { status: 200, json: {} } };
  return {
    cause: "unmocked-host",
    text: `It called ${host}, which has no mock.`,
    snippet: stringify({ mocks: { [host]: [mock] } }),
  };
};

/** The surest signs first. */
const diagnosers = [memory, port, missingProgram, missingServer, missingVariable, refusal, notAServer];

/** The likely cause of a build or start that failed. */
export function diagnose(failure: StageFailure, calls: Call[]): Diagnosis | undefined {
  const symptoms = { ...failure, log: failure.log.slice(-20_000), refused: refusedCalls(calls) };
  return diagnosers.map((diagnoser) => diagnoser(symptoms)).find(Boolean);
}
