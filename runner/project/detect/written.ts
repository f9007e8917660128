import { Document } from "yaml";
import type { ServiceConfig } from "../../../crds/config.ts";
import { oneLine } from "../../../lib/text.ts";
import { detectProject, type Project } from "./detect.ts";
import { type Guess, guess } from "./detection.ts";
import type { Folder } from "./folder.ts";
import { detectLayout, stillLeftOut } from "./layout.ts";
import { imageFor } from "./toolchain.ts";

type Entry = [path: (string | number)[], value: unknown, comment: string];

/** A trialrun.yaml that gives the run which detection would, and says where each value is from. */
export function writtenConfig(root: Folder): string {
  const layout = detectLayout(root);
  const services = Object.entries(layout).map(([name, given]) => ({
    name,
    given,
    project: detectProject(root, given.dir),
  }));
  const projects = services.map(({ project }) => project);
  const decoys = new Map(projects.flatMap((project) => Object.entries(project.decoys)));
  const entries = [
    ...services.flatMap(({ name, given, project }) =>
      serviceEntries(project, given).map(([path, ...rest]): Entry => [["services", name, ...path], ...rest]),
    ),
    ...[...decoys].map(([name, from], index): Entry => [["decoys", index], name, `from ${from}`]),
  ];
  const document = new Document({ version: 1 });
  for (const [path, value, comment] of entries) {
    document.setIn(
      path,
      Object.assign(document.createNode(value, { flow: true }), { comment: ` ${oneLine(comment)}` }),
    );
  }

  const leftOut = projects.flatMap(({ starts, leftOut }) => [
    ...starts.slice(1).map(({ value }) => `Another way to start: ${value}`),
    ...stillLeftOut(leftOut, layout, false),
  ]);
  document.commentBefore = ` Detected by trialrun init: ${projects.map(({ stack }) => stack).join(" and ")}. Change what does not fit.`;
  if (leftOut.length > 0)
    document.comment = [" Left out:", ...new Set(leftOut.map((text) => ` - ${oneLine(text)}`))].join("\n");
  return document.toString({ lineWidth: 0 });
}

function serviceEntries(project: Project, { env: ports = {}, dir: _dir, ...given }: ServiceConfig): Entry[] {
  const { dir, toolchain, install, build, migrate, starts, test, lint, programs, env } = project;
  const entry = (path: string[], found?: Guess): Entry[] => (found ? [[path, found.value, `from ${found.from}`]] : []);
  const orOff = (key: string, found?: Guess, comment = "none was found"): Entry[] =>
    found ? entry([key], found) : [[[key], false, comment]];
  return [
    ...entry(["dir"], guess(dir !== "." && dir, "the files there")),
    ...entry(["image"], toolchain && guess(imageFor(toolchain), toolchain.wanted?.from ?? "the stack")),
    ...orOff("install", install),
    ...orOff("build", build),
    ...entry(["migrate"], migrate),
    ...orOff("start", starts[0], "no server was found: name its command here"),
    ...Object.entries(given).map(([key, value]): Entry => [[key], value, "it is the front end"]),
    ...orOff("test", test),
    ...orOff("lint", lint),
    ...Object.entries(programs).flatMap(([name, found]) => entry(["programs", name], found)),
    ...Object.entries(env).flatMap(([name, found]) => entry(["env", name], found)),
    ...Object.entries(ports).flatMap(([name, value]) => entry(["env", name], { value, from: "the front end's code" })),
  ];
}
