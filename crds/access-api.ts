/** Below a run's `status.accessUrl`. A refusal has the run API's shape. */
export const accessRoutes = {
  /** GET with `?offset=BYTES`: a line of JSON for each `LogEntry` from there on. */
  log: "/log",
  /** PUT: the git pack of `spec.upload`. */
  upload: "/upload",
  /** GET: the paths of all evidence files. Each is below this route, as report.json is, and below `status.reportUrl`. */
  evidence: "/evidence",
  /** GET: the `Preview` of a kept head. */
  preview: "/preview",
  /** A WebSocket with `?target=HOST:PORT`, which carries one connection into a kept head. */
  tunnel: "/tunnel",
} as const;

/** As `spec.head` of an upload whose files are no commit's. */
export const workingTreeRef = "working-tree";

export const maxUploadBytes = 256 * 2 ** 20;
