import { z } from "zod";
import {
  containerPathSchema,
  imageSchema,
  maxMounts,
  maxServices,
  resourcesSchema,
  serviceNameSchema,
} from "./config.ts";
import { recallSchema } from "./memory.ts";
import { uploadSchema } from "./pull-request-run.ts";
import { reasonSchema } from "./verdict-schemas.ts";

/**
 * The run API is a sandbox's only way out. Each call carries `Authorization: Bearer TOKEN`, and the token names the
 * run, the attempt and the role. A refusal is a 4xx with a `Refusal` as its body; a 5xx may be tried again.
 */
export const runApiRoutes = {
  /** runner, GET: a `Plan`. */
  plan: "/v1/plan",
  /** runner: git's smart HTTP below this path, for upload-pack only. */
  git: "/v1/git",
  /**
   * runner, below this path by side name. PUT a `SideRequest` or GET, for a `SideState`; DELETE. A GET with `?wait=true`
   * is answered when the side is no longer pending, or after ten seconds.
   */
  sides: "/v1/sides",
  /** runner, GET with `?reference=`: the `Image`, or 404. With `&blob=DIGEST`, one of its blobs. */
  images: "/v1/images",
  /** runner. PUT a blob below this path by its digest, and POST a `BuiltImage`. GET with `?cacheKey=` finds a kept one. */
  built: "/v1/built",
  /** runner, GET or PUT below this path by key: what a build of base has made. */
  cache: "/v1/cache",
  /** runner, GET: the git pack of `spec.upload`. */
  upload: "/v1/upload",
  /** runner, POST: a list of `LogEntry`. */
  log: "/v1/log",
  /** runner, PUT: a `Progress`. */
  progress: "/v1/progress",
  /** runner, PUT: the bytes of a file, below this path by its evidence path. */
  evidence: "/v1/evidence",
  /** runner, PUT: the `Report`, which ends the attempt. With the reason `SandboxLost`, the attempt is void. */
  report: "/v1/report",
  /** runner, POST to `/chat/completions` below this path: OpenAI's API, for the plan's model alone. */
  model: "/v1/model",
  /** runner, GET with `?service=`, one of the plan's: what either of Jaeger's APIs answers for it. */
  telemetry: "/v1/telemetry",
  /** gateway, GET or HEAD with `?url=`: the upstream reply as it came, marked with `relayedHeader`. */
  download: "/v1/download",
} as const;

/** For the bodies that the operator holds in memory. */
export const maxBodyBytes = {
  git: 2 ** 20,
  side: 256 * 1024,
  built: 256 * 1024,
  log: 2 ** 20,
  progress: 32 * 1024,
  report: 8 * 2 ** 20,
};

/** Tells an upstream's reply from the operator's own: 403 for a refusal, 502 when the upstream cannot be reached. */
export const relayedHeader = "x-trialrun-relayed";

export const refusalSchema = z.object({ reason: reasonSchema.optional(), message: z.string() });
export type Refusal = z.infer<typeof refusalSchema>;

const pinnedSchema = z.object({ sha: z.string().regex(/^[a-f0-9]{40}$/), label: z.string().optional() });

/** Some servers know only the older name of the limit on a reply's length, and some models only the newer. */
export const tokenLimitFieldSchema = z.enum(["max_completion_tokens", "max_tokens"]);
export type TokenLimitField = z.infer<typeof tokenLimitFieldSchema>;

/** Head and base count. */
export const defaultMaxSides = 4;

/** What stands in for the registries that toolchains are set to. Each URL ends in a slash. */
const packageMirrorsSchema = z.object({ npm: z.string(), pypi: z.string(), go: z.string() }).partial();
export type PackageMirrors = z.infer<typeof packageMirrorsSchema>;

export const planSchema = z.object({
  head: pinnedSchema,
  /** The tip of the base branch. The runner finds the merge base. */
  base: pinnedSchema,
  /** The resource's `spec.config`, not yet validated. */
  config: z.unknown().optional(),
  /** For services that name no image. */
  toolchainImage: imageSchema,
  /** The administrator's download hosts. */
  downloadHosts: z.array(z.string()),
  packageMirrors: packageMirrorsSchema.optional(),
  /** A node can pull an image of these hosts only once it is pinned. `*` stands for all. */
  relayedImageHosts: z.array(z.string()),
  gateway: z.object({ address: z.string(), token: z.string() }),
  upload: uploadSchema.optional(),
  /** What the administrator has switched on for this run. */
  allows: z.object({ root: z.boolean(), builds: z.boolean(), cache: z.boolean() }),
  /** Set while head is to outlive the verdict: the digest of the token with which the operator will reach it. */
  previewTokenDigest: z.string().optional(),
  /** The reproductions, as YAML, of what is still open on the pull request. */
  earlier: z.array(z.string()).optional(),
  memory: recallSchema.optional(),
  /** The pull request's title and text. */
  description: z.string().optional(),
  /** Set when the administrator has named one. The relay answers 402 once an attempt has used `maxTokens`. */
  model: z.object({ name: z.string(), tokenLimitField: tokenLimitFieldSchema, maxTokens: z.int() }).optional(),
  /** How many sides may exist at once, builders aside. */
  maxSides: z.int().optional(),
  /** Until the run times out. */
  msLeft: z.number().optional(),
  /** Jaeger's names of the repository's services in production. */
  telemetryServices: z.array(z.string()).optional(),
});
export type Plan = z.infer<typeof planSchema>;

/** It becomes a label value, which may not end in a dash. */
export const sideNameSchema = z.string().regex(/^[a-z]([a-z0-9-]{0,13}[a-z0-9])?$/);

const idSchema = z.int32().min(0);

/** For a service that runs an image as it is. */
const containerRequestSchema = z.strictObject({
  uid: idSchema,
  gid: idSchema,
  /** Each is empty until the runner fills it. */
  mounts: z.array(z.strictObject({ path: containerPathSchema, kind: z.enum(["file", "folder"]) })).max(2 * maxMounts),
});
export type ContainerRequest = z.infer<typeof containerRequestSchema>;

/** A side whose name starts with this builds images. Its pods get the administrator's builder, whatever they ask for. */
export const builderPrefix = "build-";

/** A side whose name starts with this runs what a model wrote. Whatever becomes of its pods, the attempt goes on. */
export const agentPrefix = "agent-";
/** Head with a patch that a model wrote. It is as dispensable. */
export const fixSide = "fix";
export const isDispensable = (side: string): boolean => side === fixSide || side.startsWith(agentPrefix);

/** Images and sizes, never a pod spec. The same request again changes nothing. */
export const sideRequestSchema = z.strictObject({
  tokenDigest: z.string().regex(/^[a-f0-9]{64}$/),
  services: z
    .array(
      z.strictObject({
        name: serviceNameSchema,
        image: imageSchema,
        resources: resourcesSchema.optional(),
        container: containerRequestSchema.optional(),
      }),
    )
    .min(1)
    .max(maxServices),
});
export type SideRequest = z.infer<typeof sideRequestSchema>;

/** Only a dispensable side fails. When another's pod cannot start, the operator ends the attempt itself. */
export const sideStateSchema = z.discriminatedUnion("state", [
  z.object({ state: z.literal("pending") }),
  z.object({ state: z.literal("failed"), message: z.string() }),
  z.object({ state: z.literal("ready"), addresses: z.record(serviceNameSchema, z.string()) }),
]);
export type SideState = z.infer<typeof sideStateSchema>;

/** The ports of a kept head's localhost, the main service's first. */
export const previewSchema = z
  .array(z.object({ service: serviceNameSchema, port: z.int().min(1).max(65_535) }))
  .min(1)
  .max(200);
export type Preview = z.infer<typeof previewSchema>;

export const progressSchema = z.object({
  message: z.string().max(500),
  mergeBaseSha: z
    .string()
    .regex(/^[a-f0-9]{40}$/)
    .optional(),
  /** Head stays up. */
  preview: previewSchema.optional(),
});
export type Progress = z.infer<typeof progressSchema>;

/** `from` is a side's name, or "run" for what the run is doing. */
export const logEntrySchema = z.object({ from: sideNameSchema, text: z.string() });
export type LogEntry = z.infer<typeof logEntrySchema>;

/** How long a sandbox waits for the operator: long enough for it to be restarted or upgraded. */
export const operatorOutageMs = 180_000;

export const cacheKeySchema = z.string().regex(/^[a-f0-9]{64}$/);
