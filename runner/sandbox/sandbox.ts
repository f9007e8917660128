import type { Readable } from "node:stream";
import type { Browser } from "playwright-core";
import type { BuiltImage, Descriptor, Image } from "../../crds/image.ts";
import type { Report } from "../../crds/report.ts";
import type { PackageMirrors } from "../../crds/run-api.ts";
import type { GatewayClient } from "../gateway/client.ts";
import type { Registry } from "../gateway/protocol.ts";
import type { Abilities } from "../project/declared.ts";
import type { ServiceSpec } from "../project/services.ts";
import type { SupervisorClient } from "../supervisor/client.ts";
import type { ContainerSetup } from "../supervisor/protocol.ts";

/** An empty place for one service. */
export interface ServiceHost {
  supervisor: SupervisorClient;
  /** Something that a reader of the report should know of how it runs. */
  note?: string;
  /** What the side's DNS answers for the service's name. */
  address: string;
  /** Set where sides share a network, so that a declared port cannot be had. */
  assignedPort?: number;
  /** What install and build need to know of the toolchain. */
  buildEnv?: Record<string, string>;
  /** Set for a service that runs an image as it is. */
  container?: ContainerSetup;
}

/** Keeps files from one run for the next. Either call may come to nothing. */
export interface BuildCache {
  /** Whether files cross a network, and so are worth compressing. */
  readonly isRemote: boolean;
  get(key: string): Promise<Readable | undefined>;
  put(key: string, content: Readable): Promise<void>;
}

/** Registries, as the operator shows them to a run. */
export interface Images {
  /** Nothing when the registry does not have it. */
  describe(reference: string): Promise<Image | undefined>;
  blob(reference: string, digest: string): Promise<Readable>;
  pushBlob(blob: Descriptor, content: Readable): Promise<void>;
  /** Gives the image's reference, by digest. */
  push(image: BuiltImage): Promise<string>;
  findBuilt(cacheKey: string): Promise<string | undefined>;
}

export interface SideHost {
  services: Map<string, ServiceHost>;
  gateway: GatewayClient;
  /** The gateway as an HTTP proxy, seen from inside. */
  proxyUrl: string;
  /** For every process of the side. */
  env: Record<string, string>;
}

/** Where sides run: processes on this machine, or pods. Nothing above this seam knows which. */
export interface Sandbox {
  readonly isolation: NonNullable<Report["isolation"]>;
  /** Download hosts that the administrator, or the user of a local run, allows. */
  readonly downloadHosts: string[];
  readonly packageMirrors?: PackageMirrors;
  readonly abilities: Abilities;
  /** Present with the ability to run images. */
  readonly images?: Images;
  readonly cache?: BuildCache;
  ensureSide(name: string, services: ServiceSpec[]): Promise<SideHost>;
  removeSide(name: string): Promise<void>;
  /** What the toolchain's package managers are set to. `trusted` is a side in which no branch code has run. */
  registries(trusted: Promise<SideHost>): Promise<Registry[]>;
  browser(): Promise<Browser>;
  close(): Promise<void>;
}
