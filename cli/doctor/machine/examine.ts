import { type Checks, runChecks } from "../check.ts";
import { bubblewrap } from "./bubblewrap.ts";
import { chromium } from "./chromium.ts";
import { model } from "./model.ts";
import { git, node, packageManagers, presets } from "./programs.ts";
import { temporaryFolder } from "./temporary-folder.ts";

const checks: Checks<AbortSignal> = {
  node: () => node(process.versions.node),
  git,
  "temporary-folder": temporaryFolder,
  chromium,
  bubblewrap,
  "package-managers": packageManagers,
  presets,
  model,
};

export const examineMachine = (signal: AbortSignal) => runChecks(checks, signal, signal);
