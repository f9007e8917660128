import { z } from "zod";

export const callSchema = z.object({
  seq: z.int(),
  time: z.number(),
  from: z.enum(["server", "browser"]),
  host: z.string(),
  /** `GET /path`. Empty for a lookup or a failed handshake. */
  request: z.string(),
  outcome: z.enum([
    "looked-up",
    "mocked",
    "unmocked",
    "downloaded",
    "download-refused",
    "download-failed",
    "certificate-refused",
  ]),
  status: z.int().optional(),
  /** The start of the request's body, or why it was not answered. */
  detail: z.string().optional(),
});
export type Call = z.infer<typeof callSchema>;
export type Caller = Call["from"];

export interface Registry {
  kind: "npm" | "yarn" | "pip" | "go" | "go-checksums";
  url: string;
}

export interface DownloadGrant {
  registries: Registry[];
  /** Host patterns from the administrator, or from the user of a local run. */
  adminHosts: string[];
  /** Host patterns from base's `downloads:`. */
  configHosts: string[];
}
