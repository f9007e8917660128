import type { SideRole } from "../../../crds/report.ts";
import type { ServiceSpec } from "../services.ts";
import type { Start } from "./detection.ts";
import type { Folder } from "./folder.ts";
import { type Guessed, isEditOf, isGuessed, startedWith } from "./guesses.ts";
import { documentedVariables, linesNaming, variablesRead } from "./variables/reads.ts";

const maxCompared = 50;

type Both<T> = Record<SideRole, T>;
type Spec = ServiceSpec & { guessed: Guessed };

/**
 * Each side is detected from its own files, so a change to a README, an example file or a spare script could make the
 * sides run differently, and be blamed for what follows. This takes such differences out of one service.
 */
export function runAlike({ head, base }: Both<ServiceSpec>, roots: Both<Folder>): Both<ServiceSpec> {
  if (!isGuessed(head) || !isGuessed(base)) return { head, base };
  const folders = { head: roots.head.within(head.dir), base: roots.base.within(base.dir) };
  const specs = withSameVariables({ head, base }, folders);
  return head.dir === base.dir ? startedAlike(specs, folders.head) : specs;
}

function startedAlike({ head, base }: Both<Spec>, headFolder: Folder): Both<Spec> {
  const [own] = head.guessed.starts;
  const [usual] = base.guessed.starts;
  if (!usual || (own && isEditOf(own, usual))) return { head, base };
  if (!own && base.guessed.serverIsOptional) return { head, base: startedWith(base, []) };

  const isExample = /^readme/i.test(usual.from) && Object.values(head.programs).some((p) => usual.value.startsWith(p));
  const stillFits = own ? offers(head, usual) || isExample : headFolder.has(usual.from);
  if (stillFits) return { head: leading(head, { ...usual, isBorrowed: own?.value !== usual.value }), base };
  return { head, base: own && offers(base, own) ? leading(base, own) : base };
}

const offers = ({ guessed }: Spec, { value }: Start) => guessed.starts.some((start) => start.value === value);

/** Puts the other side's way to start first, and makes the sample files as that side does. */
function leading(spec: Spec, first: Start): Spec {
  const { commands, guessed } = spec;
  const started = startedWith(spec, [first, ...guessed.starts.filter(({ value }) => value !== first.value)]);
  if (!first.samples || commands.build?.endsWith(first.samples)) return started;
  const build = `${commands.build ?? "true"} && (${first.samples} || true)`;
  return { ...started, commands: { ...started.commands, build } };
}

function withSameVariables({ head, base }: Both<Spec>, folders: Both<Folder>): Both<Spec> {
  const isDetected = ({ env, guessed }: Spec, name: string) => guessed.variables.includes(name) || !(name in env);
  const differing = [...new Set([...base.guessed.variables, ...head.guessed.variables])]
    .filter((name) => head.env[name] !== base.env[name] && isDetected(head, name) && isDetected(base, name))
    .slice(0, maxCompared);
  const env = { head: { ...head.env }, base: { ...base.env } };
  const reads = variablesRead(folders.head);
  for (const name of differing) {
    const read = reads.get(name);
    if (linesNaming(name, folders.head) === linesNaming(name, folders.base)) {
      const value = base.env[name] ?? head.env[name] ?? "";
      env.head[name] = value;
      env.base[name] = value;
    } else if (!(name in base.env) && (read?.hasDefault || read?.isSwitch)) {
      // Without the new setting, head should behave as base does.
      delete env.head[name];
    }
  }
  const known = documentedVariables(folders.base);
  const newVariables = [...documentedVariables(folders.head)].filter((name) => !known.has(name));
  const given = (spec: Spec, values: Spec["env"]) => ({
    ...spec,
    env: values,
    defaultPort: Number(values.PORT) || base.defaultPort,
  });
  return {
    head: { ...given(head, env.head), guessed: { ...head.guessed, newVariables } },
    base: given(base, env.base),
  };
}
