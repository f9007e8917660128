import type { Browser } from "playwright-core";
import type { Report } from "../../crds/report.ts";
import type { GatewayClient } from "../gateway/client.ts";
import type { Registry } from "../gateway/protocol.ts";
import type { ServiceSpec } from "../project/services.ts";
import type { SupervisorClient } from "../supervisor/client.ts";

/** An empty place for one service. */
export interface ServiceHost {
  supervisor: SupervisorClient;
  /** What the side's DNS answers for the service's name. */
  address: string;
  /** Set where sides share a network, so that a declared port cannot be had. */
  assignedPort?: number;
  /** What install and build need to know of the toolchain. */
  buildEnv?: Record<string, string>;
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
  ensureSide(name: string, services: ServiceSpec[]): Promise<SideHost>;
  removeSide(name: string): Promise<void>;
  /** What the toolchain's package managers are set to. `trusted` is a side in which no branch code has run. */
  registries(trusted: SideHost): Promise<Registry[]>;
  browser(): Promise<Browser>;
  close(): Promise<void>;
}
