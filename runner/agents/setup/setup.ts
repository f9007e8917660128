import { z } from "zod";
import { paragraphs } from "../../../lib/text.ts";
import type { LoadedConfig } from "../../project/configs.ts";
import type { Crew } from "../crew.ts";
import { converse } from "../model/conversation.ts";
import { quoted } from "../model/quoted.ts";
import { Misuse, tool } from "../model/tool.ts";
import { readingTools } from "../tools/reading.ts";
import { overlayOf, proposalSchema, tryConfig } from "./try-config.ts";

const maxTries = 4;

const instructions = `A project does not start with the commands that were detected. Work out a config with which it does, from its logs, README, scripts and source.
Commands run in a shell. Only install and build have a network, and only to package registries. A server should listen on $PORT; otherwise give its port. Services reach each other by name. For a database, add a service with a preset and name it under needs. Every outside host that the app needs must have a mock. Make up values for secrets.
Start the real app, as its developers do. Finish once a config works.`;

/** A config with which base starts. The agent sees only base, so the change has no say in it. */
export async function workOutConfig(crew: Crew): Promise<LoadedConfig | undefined> {
  const { sources, sides, progress } = crew.context;
  let working: LoadedConfig | undefined;
  let tries = 0;
  const tryTool = tool("try_config", "Builds and starts the project with a config.", proposalSchema, async (input) => {
    if (tries === maxTries) throw new Misuse("No tries are left. Finish.");
    progress({ state: "doing", message: `Trying a model's config (${tries + 1} of at most ${maxTries})` });
    const overlay = overlayOf(input);
    const { works, story } = await tryConfig(crew, overlay);
    tries += 1;
    if (works) working = overlay;
    return `${works ? "It works." : "It does not work."}\n${quoted("what happened", story, 8000)}`;
  });
  const detected = crew.specs.base.map(({ name, preset, dir, commands }) => ({ name, preset, dir, ...commands }));
  const paths = [...(await sources.base.texts()).keys()];
  progress({ state: "doing", message: "A model works out how to start the app" });
  await crew.bestEffort(() =>
    converse(crew.model, crew.budget, {
      instructions,
      opening: paragraphs([
        quoted("what was detected", JSON.stringify(detected), 3000),
        quoted("the end of the log", sides.base.log.toString().slice(-5000), 5000),
        quoted("files", paths.join("\n"), 3000),
      ]),
      tools: [...readingTools({ head: sources.base, base: sources.base }), tryTool],
      closing: tool("finish", "Ends, with the last config that worked.", z.strictObject({}), () => ({ done: true })),
      maxTurns: 20,
    }),
  );
  return working;
}
