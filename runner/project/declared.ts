import type { Config, ServiceConfig } from "../../crds/config.ts";

/** What a sandbox can run beside the source and presets. */
export interface Abilities {
  images: boolean;
  builds: boolean;
}

/** A service of trialrun.yaml, or one of a compose file, which says some things that the config cannot. */
export interface DeclaredService extends ServiceConfig {
  /** It runs its image's entrypoint, whatever it is called. */
  isImage?: boolean;
  /** That entrypoint runs once, to its end. */
  isJob?: boolean;
  /** The image's health check is switched off. */
  hasNoCheck?: boolean;
  /** Its other commands are detected although it names the one that starts it. */
  detects?: boolean;
}

export type DeclaredConfig = Omit<Config, "services"> & { services?: Record<string, DeclaredService> };

/** In the order in which Compose looks for them. */
export const composeFileNames = ["compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml"];
