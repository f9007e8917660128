import type { Origin } from "../../crds/rule.ts";
import { type DeclaredRules, declaredRules } from "../../runner/memory/rules/declared.ts";
import { Checkout } from "../../runner/project/checkout.ts";
import { readConfig } from "../../runner/project/configs.ts";
import { gitOrNothing } from "../../runner/project/git.ts";
import { removeFolder } from "../../runner/sandbox/local/cleanup.ts";
import { makeScratchFolder } from "../local-run.ts";
import { LocalMemory } from "../memory/local-memory.ts";
import { watchForStop } from "../stop.ts";

export interface Project {
  dir: string;
  checkout: Checkout;
  local: LocalMemory;
  signal: AbortSignal;
}

export async function withProject(dir: string, work: (project: Project) => Promise<void>): Promise<void> {
  const scratch = await makeScratchFolder();
  const { signal, release } = watchForStop();
  try {
    const checkout = await Checkout.open(dir, scratch, signal);
    await work({ dir, checkout, local: await LocalMemory.of(dir), signal });
  } finally {
    await removeFolder(scratch);
    release();
  }
}

/** The rules that are written down in a commit. */
export async function rulesOn({ checkout }: Project, base?: string): Promise<DeclaredRules & { ref: string }> {
  const ref = base ?? (await checkout.defaultBranch());
  const source = await checkout.head(ref, []);
  const loaded = await readConfig(source);
  const { rules, problems } = await declaredRules(source, loaded?.config ?? {});
  const ofConfig = loaded?.problems ? ["trialrun.yaml is not valid, so its rules: and docs: are left out."] : [];
  return { ref, rules, problems: [...ofConfig, ...problems] };
}

export async function ownOrigin(dir: string, kind: Origin["kind"], command: string): Promise<Origin> {
  const by = await gitOrNothing(["config", "user.name"], { cwd: dir });
  return { kind, label: `${command} on ${new Date().toISOString().slice(0, 10)}`, by: by || undefined };
}
