import { z } from "zod";
import { requestLinePattern, waitSchema } from "./step.ts";

export const hostPatternSchema = z
  .string()
  .max(260)
  .regex(/^(\*\.)?[\w-]+(\.[\w-]+)*(:\d{1,5})?$/, "must be a host such as api.example.com, with no scheme or path");

export const headerNameSchema = z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, "is not a header name");
export const headerValueSchema = z.string().regex(/^[\t\x20-\x7e\x80-\xff]*$/, "is not a header value");

const callPart = String.raw`method|url|path|body|json(?:[.[][^{}]+)?|(?:params|query|headers|cookies|form)\.[^{}]+`;

/** What a reply can quote, such as `${request.json.amount}`. `$${...}` is that text itself. */
export const placeholderPattern = new RegExp(
  String.raw`\$(\$?)\{(request\.(?:${callPart})|state\.[^{}]+|uuid|now|count)\}`,
  "g",
);

const conditionNameSchema = z
  .string()
  .regex(
    new RegExp(String.raw`^(${callPart}|state\..+)$`),
    "must name a part of the call, such as json.amount, form.name, query.page, headers.accept or body",
  );

function isRegExp(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}

const conditionSchema = z.union([
  z.string().describe("The whole value, in which * is anything"),
  z.null(),
  z.strictObject({
    matches: z
      .string()
      .refine(isRegExp, "is not a regular expression")
      .describe("A regular expression that must match the whole value"),
  }),
  z.strictObject({ absent: z.literal(true, "must be true").describe("The call must not have this part") }),
]);
export type Condition = z.infer<typeof conditionSchema>;

const keysIn = (value: object, keys: string[]) => keys.filter((key) => key in value).length;

const replyShape = {
  status: z.int().min(200).max(599).optional().describe("The HTTP status. 200 unless given"),
  headers: z.record(headerNameSchema, headerValueSchema).optional().describe("The reply's headers"),
  json: z.unknown().optional().describe("A JSON body. A reply has only one of json, body and file"),
  body: z.string().optional().describe("A body of text"),
  encoding: z.literal("base64").optional().describe("For a body of bytes"),
  delay: waitSchema.optional().describe("How long the reply takes, up to 1m"),
};

const replySchema = z
  .strictObject(replyShape)
  .refine((reply) => keysIn(reply, ["json", "body"]) <= 1, "takes only one of json and body");
export type MockReply = z.infer<typeof replySchema>;

const projectPath = z
  .string()
  .min(1)
  .refine((path) => !path.startsWith("/") && !path.split("/").includes(".."), "must be a path inside the project");

const declaredReplySchema = z
  .strictObject({
    ...replyShape,
    file: projectPath.optional().describe("A file of the project that is the body"),
    template: z.boolean().optional().describe("Whether placeholders in the file are filled in"),
  })
  .refine((reply) => keysIn(reply, ["json", "body", "file"]) <= 1, "takes only one of json, body and file");
export type DeclaredReply = z.infer<typeof declaredReplySchema>;

const oidcSchema = z.strictObject({
  issuer: z
    .url({ protocol: /^https?$/, error: "must be an address, such as https://login.example.com/" })
    .optional()
    .describe("Exactly as the app expects it. Otherwise it is read off the address that was called"),
  audience: z.string().optional().describe("The audience of access tokens. Otherwise the one asked for, or the client"),
  users: z
    .record(z.string().min(1), z.record(z.string(), z.unknown()))
    .optional()
    .describe(
      "Claims, by user. Each of the config's users has an account too. sub is the name, and email is NAME@example.com unless given",
    ),
});
export type Oidc = z.infer<typeof oidcSchema>;

const ruleShape = <Reply extends z.ZodType>(reply: Reply) => ({
  when: z
    .string()
    .regex(requestLinePattern, "must be a method and a path, such as POST /v1/charges")
    .optional()
    .describe("A method and a path, in which :name is one segment and * is anything. Without it, every call matches"),
  with: z
    .record(conditionNameSchema, conditionSchema)
    .optional()
    .describe(
      "What else must hold, by part of the call, such as json.amount or query.page. A text is the whole value, in which * is anything",
    ),
  reply: reply.optional().describe("The answer to every call that fits"),
  replies: z
    .array(reply)
    .min(1)
    .optional()
    .describe("In place of reply: one for each call in turn. The last is repeated"),
  set: z
    .record(z.string(), z.string())
    .optional()
    .describe("State that later calls see as state.NAME, which is empty at first"),
  oidc: oidcSchema.optional().describe("Makes the host an OpenID Connect provider"),
});

const answers = ["reply", "replies", "oidc"];
const imports = ["openapi", "har", "wiremock"];

/** A rule that needs no file, as the gateway and a reproduction hold it. */
export const mockSchema = z
  .strictObject(ruleShape(replySchema))
  .refine((rule) => keysIn(rule, answers) === 1, `needs exactly one of these keys: ${answers.join(", ")}`);
export type Mock = z.infer<typeof mockSchema>;

const declaredMockSchema = z
  .strictObject({
    ...ruleShape(declaredReplySchema),
    openapi: projectPath.optional().describe("An OpenAPI or Swagger file, whose examples and schemas give the replies"),
    har: projectPath.optional().describe("A HAR file, whose calls to this host are played back"),
    wiremock: projectPath.optional().describe("A WireMock mapping, or a folder of them"),
  })
  .refine(
    (rule) => keysIn(rule, [...answers, ...imports]) === 1,
    `needs exactly one of these keys: ${[...answers, ...imports].join(", ")}`,
  )
  .refine(
    (rule) => keysIn(rule, ["oidc", ...imports]) === 0 || keysIn(rule, ["when", "with", "set"]) === 0,
    "takes when, with and set only beside reply or replies",
  );
export type DeclaredMock = z.infer<typeof declaredMockSchema>;

export const mocksSchema = z.record(hostPatternSchema, z.array(mockSchema));
export type Mocks = z.infer<typeof mocksSchema>;

export const declaredMocksSchema = z.record(hostPatternSchema, z.array(declaredMockSchema));

export const repliesOf = ({ reply, replies = [] }: Mock): MockReply[] => (reply ? [reply] : replies);
