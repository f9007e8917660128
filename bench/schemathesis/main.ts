import { once } from "node:events";
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { reportSchema } from "../../crds/report.ts";
import { evidenceFolder } from "../../runner/evidence/sink.ts";

const schemathesisVersion = "4.32.5";
const appDir = fileURLToPath(new URL("app", import.meta.url));
const cliPath = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

interface Result {
  /** The operation of each fault that made head answer 500, by the fault's name. */
  struck: Map<string, string>;
  seconds: number;
}

const struckIn = (log: string) =>
  new Map([...log.matchAll(/struck (\w+ \S+) ([\w-]+)/g)].map(([, operation = "", name = ""]) => [name, operation]));

async function timed(run: () => Promise<string>): Promise<Result> {
  const startedAt = Date.now();
  return { struck: struckIn(await run()), seconds: Math.round((Date.now() - startedAt) / 1000) };
}

/** The app on main, and in the working tree a change that turns each of its faults on. Returns their names. */
async function createRepository(dir: string): Promise<string[]> {
  await cp(appDir, dir, { recursive: true });
  await writeFile(join(dir, "package.json"), JSON.stringify({ type: "module", scripts: { start: "node server.js" } }));
  const git = (...args: string[]) =>
    execa("git", ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", ...args], { cwd: dir });
  await git("init", "--initial-branch", "main");
  await git("add", "--all");
  await git("commit", "--no-gpg-sign", "--message", "Base");
  const source = await readFile(join(dir, "server.js"), "utf8");
  await writeFile(join(dir, "server.js"), source.replace("new Refusal(`cannot handle ${name}`)", "new Error(name)"));
  return [...source.matchAll(/fault\(\s*"([\w-]+)"/g)].map(([, name = ""]) => name);
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

async function runSchemathesis(dir: string, scratch: string): Promise<Result> {
  const venv = join(scratch, "venv");
  await execa("python3", ["-m", "venv", venv]);
  await execa(join(venv, "bin/pip"), ["install", "--quiet", `schemathesis==${schemathesisVersion}`]);
  const port = await freePort();
  const server = execa(process.execPath, ["server.js"], { cwd: dir, env: { PORT: `${port}` }, reject: false });
  // It would otherwise stop at an operation's first fault.
  const options = ["--checks", "not_a_server_error", "--continue-on-failure", "--seed", "1"];
  return timed(async () => {
    const target = [join(dir, "openapi.yaml"), "--url", `http://127.0.0.1:${port}`];
    const { all } = await execa(join(venv, "bin/st"), ["run", ...target, ...options], {
      cwd: scratch,
      reject: false,
      all: true,
    });
    server.kill();
    const { stdout } = await server;
    if (stdout === "") throw new Error(`Schemathesis struck no fault:\n${all}`);
    return stdout;
  });
}

async function runTrialrun(dir: string, out: string) {
  const result = await timed(async () => {
    await execa(process.execPath, [cliPath, "run", dir, "--base", "main", "--no-memory", "--out", out], {
      reject: false,
    });
    return readFile(join(out, evidenceFolder, "head.log"), "utf8");
  });
  return { ...result, report: reportSchema.parse(JSON.parse(await readFile(join(out, "report.json"), "utf8"))) };
}

const scratch = await mkdtemp(join(tmpdir(), "bench-"));
try {
  const dir = join(scratch, "app");
  const faults = await createRepository(dir);
  const theirs = await runSchemathesis(dir, scratch);
  const ours = await runTrialrun(dir, join(scratch, "out"));
  const rowOf = (name: string) => ({
    operation: ours.struck.get(name) ?? theirs.struck.get(name) ?? "",
    Schemathesis: theirs.struck.has(name),
    Trialrun: ours.struck.has(name),
  });
  console.table(Object.fromEntries(faults.map((name) => [name, rowOf(name)])));
  for (const [tool, { struck, seconds }] of Object.entries({ Schemathesis: theirs, Trialrun: ours })) {
    const operations = new Set(struck.values()).size;
    console.log(`${tool}: ${struck.size} of ${faults.length} faults, in ${operations} operations, in ${seconds} s`);
  }
  const { verdict, findings, ran } = ours.report;
  const steps = ran.workflows.reduce((sum, workflow) => sum + workflow.steps, 0);
  console.log(`Trialrun took ${steps} steps, confirmed ${findings.length} findings, and its verdict is ${verdict}.`);
  const missed = [...theirs.struck.keys()].filter((name) => !ours.struck.has(name));
  if (missed.length > 0) console.log(`Only Schemathesis found: ${missed.join(", ")}`);
  process.exitCode = missed.length > 0 ? 1 : 0;
} finally {
  await rm(scratch, { recursive: true, force: true });
}
