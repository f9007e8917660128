import { z } from "zod";
import { requestLinePattern, waitSchema } from "./step.ts";

export const hostPatternSchema = z
  .string()
  .max(260)
  .regex(/^(\*\.)?[\w-]+(\.[\w-]+)*(:\d{1,5})?$/, "must be a host such as api.example.com, with no scheme or path");

const headersSchema = z.record(
  z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, "is not a header name"),
  z.string().regex(/^[\t\x20-\x7e\x80-\xff]*$/, "is not a header value"),
);

export const mockSchema = z.strictObject({
  when: z
    .string()
    .regex(requestLinePattern, "must be a method and a path, such as POST /v1/charges")
    .optional()
    .describe("A method and a path, in which :name is one segment and * is anything. Without it, every call matches"),
  reply: z
    .strictObject({
      status: z.int().min(200).max(599).optional().describe("200 unless given"),
      headers: headersSchema.optional(),
      json: z.unknown().optional(),
      body: z.string().optional(),
      delay: waitSchema.optional().describe("How long the reply takes"),
    })
    .refine((reply) => !("json" in reply && "body" in reply), "takes only one of json and body"),
});
export type Mock = z.infer<typeof mockSchema>;

export const mocksSchema = z.record(hostPatternSchema, z.array(mockSchema));
export type Mocks = z.infer<typeof mocksSchema>;
