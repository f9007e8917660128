import { readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, configWith, createProject, serverSource, temporaryFolder } from "../support/project.ts";

const server = (total, version) => ({
  "server.js": serverSource({ "GET /": "json(1)", "GET /total": total }, `// ${version}`),
});
const [sound, broken] = ["json(state.cart?.total ?? 0)", "json(state.cart.total)"];
const declaring = (request) => ({ "trialrun.yaml": configWith([{ request }]) });

test("a bug that a branch mended is caught when it comes back, but only once that branch is merged", async () => {
  const project = await createProject({ ...server(sound, 1), ...declaring("GET /") });
  const env = { XDG_DATA_HOME: await temporaryFolder() };
  const run = async (args = []) => (await project.run(args, { env })).report;
  const comeBack = async (branch) => {
    await project.git("checkout", "--quiet", "-b", branch, "main");
    await project.commit(server(broken, 3));
  };

  // Only this one run is ever told of the route.
  const config = join(await temporaryFolder(), "once.yaml");
  await writeFile(config, JSON.stringify(declaring("GET /total")["trialrun.yaml"]));
  await project.write(server(broken, 2));
  const [{ id }] = (await run(["--config", config])).findings;
  await project.write(server("json(state.cart ? state.cart.total : 0)", 2));
  expect(await run()).toMatchObject({ verdict: "Passed", rechecked: [{ id, result: "passed" }] });
  await project.commit();

  await comeBack("too-early");
  expect((await run()).findings).toEqual([]);

  await project.git("checkout", "--quiet", "main");
  await project.git("merge", "--quiet", "--squash", "change");
  await project.commit();
  await comeBack("later");
  expect((await run(["--no-memory"])).findings).toEqual([]);
  expect(await run()).toMatchObject({
    verdict: "Failed",
    findings: [{ id, blocking: true, remembered: { kind: "merge", label: expect.stringContaining("change") } }],
  });
  expect((await cli(["rules", project.dir], { env })).stdout).toMatch(
    /GET \/total answers 500\n +replayed for server\.js/,
  );

  const folder = join(env.XDG_DATA_HOME, "trialrun/memory");
  await writeFile(join(folder, (await readdir(folder))[0]), '{"version": 2}');
  const { verdict, notes } = await run();
  expect(verdict).not.toBe("Error");
  expect(notes).toContainEqual({ text: expect.stringMatching(/^This run is without memory\..*later release/) });
});
