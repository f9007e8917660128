import type { Api } from "./api.ts";
import type { Installation } from "./installation.ts";
import type { Scratch } from "./scratch.ts";

/** What the checks of a cluster share. */
export interface Cluster {
  api: Api;
  scratch: Scratch;
  /** Nothing before the chart is installed. Throws when that cannot be told. */
  installation(): Promise<Installation | undefined>;
  /** From --namespace. */
  namespace?: string;
  /** From --image. */
  image?: string;
}
