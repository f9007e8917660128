import { posix } from "node:path";
import type { SideRole } from "../../../crds/report.ts";
import type { ServiceSpec } from "../../project/services.ts";
import type { Ground, Tour } from "../explorer.ts";
import type { Command, Program } from "./command.ts";
import { documentedCommands } from "./examples.ts";
import { type HiddenFlag, hiddenFlags } from "./hidden-options.ts";
import { readManual } from "./manual.ts";
import type { Outcome } from "./outcome.ts";
import { Prober } from "./prober.ts";
import { Samples } from "./samples.ts";
import type { Topic } from "./topic.ts";
import { addUnlisted } from "./unlisted.ts";

/** A program, with all that is known about it. */
export interface Subject {
  tour: Tour;
  ground: Ground;
  service: ServiceSpec;
  program: Program;
  prober: Prober;
  samples: Samples;
  topics: Topic[];
  /** How both sides answered a request for help. */
  help?: Outcome;
  /** Each side's documented commands, page by page. */
  pages: Record<SideRole, Command[][]>;
  /** Head's README. */
  readme: string;
  /** Head's text files, by path from the service's folder. */
  texts: Map<string, string>;
  /** Options in the changed files that neither help nor the docs name. */
  hidden: HiddenFlag[];
  /** What has been suspected already, so that one fault is raised once. */
  raised: Set<string>;
}

export async function study(tour: Tour, ground: Ground, service: ServiceSpec, name: string): Promise<Subject> {
  const { sources, change } = ground;
  const [baseTexts, headTexts, blobs] = await Promise.all([
    sources.base.texts(),
    sources.head.texts(),
    sources.head.blobIds(),
  ]);
  const texts = { base: within(service.dir, baseTexts), head: within(service.dir, headTexts) };
  const program: Program = {
    name,
    launcher: service.programs[name] ?? name,
    ...(!service.isMain && { service: service.name }),
    crashCode: texts.head.has("go.mod") ? 2 : 1,
  };
  const samples = new Samples(texts, within(service.dir, blobs).keys());
  const setting = { program, samples, hasServer: service.listens };
  // In a workspace, the README at the top often documents a package's program.
  const pages = {
    base: documentedCommands(new Map([...texts.base, ...rootReadme(service.dir, baseTexts)]), setting),
    head: documentedCommands(new Map([...texts.head, ...rootReadme(service.dir, headTexts)]), setting),
  };
  const readme = [...texts.head, ...headTexts].find(([path]) => /^readme/i.test(path))?.[1].slice(0, 30_000) ?? "";

  const prober = new Prober(tour, program, change);
  const { topics, help } = await readManual({ tour, prober, program, change });
  addUnlisted(topics, { base: pages.base.flat(), head: pages.head.flat() }, change);
  const hidden = hiddenFlags(topics, change, { base: baseTexts, head: headTexts });
  const known = { samples, topics, help, pages, readme, hidden, texts: texts.head };
  return { tour, ground, service, program, prober, ...known, raised: new Set() };
}

function within(dir: string, files: Map<string, string>): Map<string, string> {
  const entries = [...files].map(([path, value]) => [posix.relative(`/${dir}`, `/${path}`), value] as const);
  return new Map(entries.filter(([path]) => !path.startsWith("../")));
}

const rootReadme = (dir: string, texts: Map<string, string>) =>
  [...texts]
    .filter(([path]) => posix.normalize(dir) !== "." && /^readme/i.test(path))
    .map(([path, text]) => [`../${path}`, text] as const);

/** Such as `notes add`. */
export const nameOf = ({ program }: Subject, { path }: Topic): string => [program.name, ...path].join(" ");
