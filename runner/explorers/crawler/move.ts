import type { Step } from "../../../crds/step.ts";
import type { Random } from "../random.ts";
import type { Filling, Manner } from "./filling.ts";
import type { Pair } from "./pairing.ts";

/** One thing that a person could do on a screen. */
export interface Move {
  kind: "link" | "form" | "click" | "choice" | "key" | "gesture" | "draft";
  /** Moves with one key are the same move, wherever they are offered. */
  key: string;
  /** Moves that are much alike, of which only `familySize` are worth making. */
  family: string;
  familySize: number;
  /** As a person would say it: `click "Save"`. */
  name: string;
  /** Words by which the source may know it. */
  subject: string;
  /** The route that a link leads to. */
  destination?: string;
  /** The control that sets it off. */
  control?: Pair;
  /** How a form is filled. */
  manner?: Manner;
  /** It removes data, or it changes who is logged in. */
  harm?: "data" | "login";
  /** What it does to base's page is not asked of head's. */
  expectsNothing?: boolean;
  plan(random: Random): Filling;
}

export const planOf = (step: Step) => (): Filling => ({ steps: [step], entries: [] });

const endsLogin =
  /\b(log|sign)[ _-]?(out|off)\b|\block\b|\b(delete|close|deactivate|remove) (my |your )?(account|profile|user)\b|shut ?down/i;
const destroys =
  /\b(delete|remove|clear|reset|destroy|discard|empty|archive|revoke|trash|cancel|close)\b|^[×✕✖🗑]|^x$/iu;

export function harmOf(label: string): Move["harm"] {
  if (endsLogin.test(label)) return "login";
  return destroys.test(label) ? "data" : undefined;
}

/** The move as most people would make it. */
export const isPlain = ({ manner = "plausible" }: Move): boolean => manner === "plausible";
