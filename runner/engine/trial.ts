import type { Recall } from "../../crds/memory.ts";
import type { Mocks } from "../../crds/mock.ts";
import type { Reproduction } from "../../crds/reproduction.ts";
import type { AgentsChoice } from "../agents/agents.ts";
import type { EvidenceSink } from "../evidence/sink.ts";
import type { ConfigChoice } from "../project/configs.ts";
import type { Sources } from "../project/source.ts";
import type { Side } from "../side/side.ts";
import type { Feed } from "../telemetry/recording.ts";
import type { exercise } from "./exercise/exercise.ts";

/** What a run is asked to try, and with what. */
export interface Trial extends ConfigChoice {
  /** One commit `alone` makes it a review, whose report is for `asReview`. */
  sources: Sources;
  evidence: EvidenceSink;
  /** In place of the config's. */
  seed?: number;
  /** What earlier commits of the same change broke. */
  earlier?: Reproduction[];
  /** What the team has taught, and what merged changes have left. */
  memory?: Recall;
  /** Telemetry besides the files that the config names. */
  feeds?: Feed[];
  /** Without it, no model is called. */
  agents?: AgentsChoice;
  /** Drives the sides, in place of the workflows and the explorers. */
  drive?: typeof exercise;
  /** Is lent head at the end, if it came up. */
  afterwards?(head: Side, mocks: Mocks): Promise<void>;
}
