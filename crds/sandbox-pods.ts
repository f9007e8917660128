/** What the operator's pod manifests and the programs inside those pods agree on. */

export const ports = {
  /** Runner to a side's pod. High, so that it is not an app's own. */
  supervisor: 47_700,
  /** A side to the gateway. DNS is UDP and TCP. */
  dns: 53,
  http: 80,
  https: 443,
  /** The isolation check to the gateway, which says whether the canary is up. Also the gateway's readiness. */
  gatewayCheck: 8090,
  /** Runner to the gateway. */
  gatewayControl: 8091,
  /** Runner to the browser container, on the pod's loopback. */
  browser: 9300,
  /** The operator to the runner, for a head that is kept. */
  preview: 9301,
} as const;

/** A side to the gateway: the usual SMTP ports, and those of the catchers that developers use. */
export const mailPorts = [25, 587, 1025, 2525, 465] as const;
/** On this one TLS comes first. */
export const secureMailPort = 465;

export const podEnv = {
  /** runner, gateway: `http://IP:PORT`. A sandbox has no cluster DNS. */
  runApiUrl: "TRIALRUN_RUN_API_URL",
  /** runner, gateway: each its own. */
  runApiToken: "TRIALRUN_RUN_API_TOKEN",
  /** gateway, supervisor: the digest of the token that the runner will present. */
  tokenDigest: "TRIALRUN_TOKEN_DIGEST",
  /** gateway: its own pod's address. Isolation check: the gateway's. */
  gatewayAddress: "TRIALRUN_GATEWAY_ADDRESS",
  /** gateway, isolation check: `IP:PORT` of the operator's canary, which only the gateway may reach. */
  canary: "TRIALRUN_CANARY",
} as const;

/** Scripts in our image, run with `node`. */
export const entryPoints = {
  runner: "/app/dist/runner/main.js",
  browser: "/app/dist/runner/browser/main.js",
  gateway: "/app/dist/runner/gateway/main.js",
  /** With `toolsDir` as its argument, it also copies the supervisor there. Each further one, file or folder, is a mount. */
  isolation: "/app/dist/runner/isolation/main.js",
} as const;

/** How the isolation check ends when it does not pass. Its last line of output says why. */
export const isolationExitCodes = { notEnforced: 42, undecided: 43 } as const;

/** An emptyDir that the init container fills and the service container mounts read-only. */
export const toolsDir = "/trialrun";
/** An emptyDir for a service's source, home and snapshots. */
export const workDir = "/workspace";
/** The same beside an image's own files, which may be under `workDir`. */
export const imageWorkDir = "/.trialrun";
/** Within that folder: the named pipes for what the image prints. */
export const pipeNames = ["stdout", "stderr"] as const;
/** These could keep the supervisor from starting, so a pod blanks them and the image's commands get them back. */
export const loaderVariables = ["NODE_OPTIONS", "LD_PRELOAD"];
/** Within that folder: what is mounted at a path of the image. */
export const mountPlace = (index: number): string => `mounts/${index}`;

/** Brings its own Node, loader and libraries, so that it runs in any image. */
export const supervisorCommand = [
  `${toolsDir}/ld.so`,
  "--library-path",
  `${toolsDir}/lib`,
  `${toolsDir}/node`,
  `${toolsDir}/supervisor.mjs`,
];

export function requiredEnv(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set`);
  return value;
}
