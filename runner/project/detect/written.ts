import { Document } from "yaml";
import { oneLine } from "../../../lib/text.ts";
import type { Project } from "./detect.ts";
import { type Guess, guess } from "./detection.ts";
import { imageFor } from "./toolchain.ts";

const service = ["services", "web"];

/** A trialrun.yaml that gives the run which detection would, and says where each value is from. */
export function writtenConfig(project: Project): string {
  const { stack, dir, toolchain, install, build, migrate, starts, test, lint, programs, env, decoys } = project;
  const document = new Document({ version: 1 });
  const put = (path: (string | number)[], value: string | false, comment: string) =>
    document.setIn(path, Object.assign(document.createNode(value), { comment: ` ${oneLine(comment)}` }));
  const putGuess = (path: string[], found: Guess | undefined) =>
    found && put([...service, ...path], found.value, `from ${found.from}`);

  if (dir !== ".") put([...service, "dir"], dir, "the root has nothing to run");
  if (toolchain) putGuess(["image"], guess(imageFor(toolchain), toolchain.wanted?.from ?? "the stack"));
  for (const [key, found] of Object.entries({ install, build, migrate, start: starts[0], test, lint })) {
    if (found) putGuess([key], found);
    else if (key !== "migrate")
      put([...service, key], false, key === "start" ? "no server was found: name its command here" : "none was found");
  }
  for (const [name, found] of Object.entries(programs)) putGuess(["programs", name], found);
  for (const [name, found] of Object.entries(env)) putGuess(["env", name], found);
  for (const [index, [name, from]] of Object.entries(decoys).entries()) put(["decoys", index], name, `from ${from}`);

  const leftOut = [...starts.slice(1).map(({ value }) => `Another way to start: ${value}`), ...project.leftOut];
  document.commentBefore = ` Detected by trialrun init: ${stack}. Change what does not fit.`;
  if (leftOut.length > 0) document.comment = [" Left out:", ...leftOut.map((text) => ` - ${oneLine(text)}`)].join("\n");
  return document.toString({ lineWidth: 0 });
}
