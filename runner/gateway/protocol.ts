import { z } from "zod";
import type { PackageMirrors } from "../../crds/run-api.ts";

export const callSchema = z.object({
  seq: z.int(),
  time: z.number(),
  from: z.enum(["server", "browser"]),
  host: z.string(),
  /** `GET /path`, or `MAIL /recipients`. Empty for a lookup or a failed handshake. */
  request: z.string(),
  outcome: z.enum([
    "looked-up",
    "mocked",
    "mirrored",
    "mailed",
    "unmocked",
    "downloaded",
    "download-refused",
    "download-failed",
    "certificate-refused",
  ]),
  status: z.int().optional(),
  /** The start of the request's body, or why it was not answered. */
  detail: z.string().optional(),
  /** The decoys that it gave away. */
  decoys: z.array(z.string()).optional(),
});
export type Call = z.infer<typeof callSchema>;
export type Caller = Call["from"];

export interface OutboundRequest {
  from: Caller;
  method: string;
  url: URL;
  headers: Headers;
  /** Its start only. */
  body: Buffer;
}

/** Stands in a call for the mail server's name, which SMTP does not tell. */
export const mailHost = "SMTP";

/** A server's call over HTTP, which a mock could make fail. */
export const isMockable = ({ from, host, request }: Call): boolean =>
  from === "server" && request !== "" && host !== mailHost;

export const mailSchema = z.object({
  to: z.array(z.string()),
  subject: z.string(),
  text: z.string(),
  links: z.array(z.object({ url: z.string(), label: z.string() })),
});
export type Mail = z.infer<typeof mailSchema>;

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
  /** Their hosts are among `adminHosts`. */
  mirrors?: PackageMirrors;
}

/** A file on a public CDN that the project's source names. */
export interface CdnLink {
  url: string;
  /** The values of its `integrity` attributes. */
  hashes: string[];
}

export interface CdnOrder {
  links: CdnLink[];
  grant: DownloadGrant;
}

/** Where a side's apps send OpenTelemetry data. Like every outside name, it leads to the gateway. */
export const otlpHost = "otlp.trialrun.internal";
export const otlpEndpoint = `http://${otlpHost}`;

export const spanSchema = z.object({
  /** Ids are lower-case hex, as in a `traceparent` header. */
  traceId: z.string(),
  spanId: z.string(),
  parentSpanId: z.string().optional(),
  name: z.string(),
  service: z.string().optional(),
  /** Since 1970, by the app's clock. */
  startMs: z.number(),
  durationMs: z.number(),
  isError: z.boolean(),
  /** The status message, or the exception that the span recorded. */
  message: z.string().optional(),
  attributes: z.record(z.string(), z.string()),
});
export type Span = z.infer<typeof spanSchema>;

export const isDownloadOutage = ({ outcome, status = 0 }: Call): boolean =>
  outcome === "download-failed" || (outcome === "downloaded" && (status >= 500 || status === 429));
