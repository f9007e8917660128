import { mkdir, symlink } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { configWith, createProject, runOn, serverSource, startCli, temporaryFolder } from "../support/project.ts";

const passed = { verdict: "Passed", findings: [] };
const command = (run) => ({ "trialrun.yaml": { workflows: [{ name: "main", steps: [{ run }] }] } });

test("a daemon that is slow to listen and sets its title is waited for, and ended at each reset", async () => {
  const daemon = `use IO::Socket::INET; use POSIX; exit if fork; setsid; $0 = "worker " . ("x" x 9000); sleep 3;
    my $server = IO::Socket::INET->new(LocalAddr => "127.0.0.1:3000", Listen => 5, ReuseAddr => 1) or die $!;
    while (my $client = $server->accept) {
      next unless <$client>;
      1 while <$client> =~ /\\S/;
      print $client "HTTP/1.0 200 OK\\r\\n\\r\\nrequest " . ++$count;
    }`;
  const steps = [{ request: "GET /", expect: { text: "request 1" } }];
  const workflows = ["first", "second"].map((name) => ({ name, steps }));
  const config = configWith([], { workflows, services: { web: { start: "perl daemon.pl" } } });
  const project = await createProject({ "daemon.pl": daemon, "trialrun.yaml": config }, { "a.txt": "a" });
  expect((await project.run()).report).toMatchObject(passed);
});

test("a change that adds an access log and compression to an app seeded in memory is harmless", async () => {
  const routes = (reply) => ({ "POST /seed": `state.count = 1; ${reply}`, "GET /": reply });
  const zipped = `fs.appendFileSync("access.log", "hit\\n");
    response.writeHead(200, { "content-encoding": "gzip" }).end(require("zlib").gzipSync(JSON.stringify(state)))`;
  const config = configWith([{ request: "GET /", expect: { json: { count: 1 } } }]);
  config.services.web.seed = `node -e 'fetch("http://localhost:3000/seed", { method: "POST" })'`;
  const base = { "server.js": serverSource(routes("json(state)")), "trialrun.yaml": config };
  expect((await (await createProject(base, { "server.js": serverSource(routes(zipped)) })).run()).report).toMatchObject(
    passed,
  );
});

test("an absolute link, a file name that is not UTF-8 and a nested repository do no harm", async () => {
  const config = {
    ...command("./shell -c true")["trialrun.yaml"],
    services: { web: { build: `touch "$(printf 'x\\351')"` } },
  };
  const project = await createProject({ "trialrun.yaml": config });
  await symlink("/bin/sh", join(project.dir, "shell"));
  await project.git("init", "scratch");
  expect((await project.run()).report.ran.workflows).toMatchObject([{ head: "passed" }]);
});

test("a partial clone fetches what it lacks", async () => {
  const project = await createProject({ ...command("cat a.txt"), "a.txt": "old" });
  await project.commit({ "a.txt": "new" });
  await project.git("config", "uploadpack.allowFilter", "true");
  const clone = await temporaryFolder();
  await execa("git", ["clone", "--filter=blob:none", `file://${project.dir}`, clone]);
  expect((await runOn(clone, ["--base", "origin/main"])).report).toMatchObject(passed);
});

test("a project in a folder that the change adds is tried", async () => {
  const project = await createProject({ "a.txt": "a" }, { "tool/trialrun.yaml": command("true")["trialrun.yaml"] });
  expect((await runOn(join(project.dir, "tool"))).report).toMatchObject(passed);
});

test("a TMPDIR too long for a socket's path is no obstacle, and one that is missing is named", async () => {
  const project = await createProject(command("true"), { "a.txt": "a" });
  const TMPDIR = join(await temporaryFolder(), "x".repeat(100));
  await mkdir(TMPDIR);
  expect((await project.run([], { env: { TMPDIR } })).report).toMatchObject(passed);
  const { report } = await project.run([], { env: { TMPDIR: "/no/such/folder" } });
  expect(report).toMatchObject({ reason: "BadUsage", summary: expect.stringContaining("TMPDIR") });
});

test("a reader that closes the pipe changes neither the exit code nor the clean-up", async () => {
  const project = await createProject(command("true"), { "a.txt": "a" });
  const { child, leftovers } = await startCli(["run", project.dir, "--out", await temporaryFolder()]);
  child.stdout.destroy();
  child.stderr.destroy();
  expect((await child).exitCode).toBe(0);
  expect(await leftovers()).toEqual([]);
});
