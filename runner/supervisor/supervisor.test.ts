import { existsSync, readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { listen } from "../../lib/sockets.ts";
import { textOf } from "./client.ts";
import { startSupervisor } from "./test-support.ts";

async function greeter() {
  const server = await listen(
    createServer((socket) => socket.once("data", (name) => socket.end(`hello ${name}`))),
    { host: "127.0.0.1", port: 0 },
  );
  onTestFinished(server.close);
  return server;
}

/** An orphan stays a zombie where nothing reaps it. */
const isAlive = (pid) => existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));

test("a restore undoes edits, deletions and additions in the app, home and temporary folders", async () => {
  const { supervisor, run } = await startSupervisor();
  await run("mkdir data; echo one > data/a; echo two > b; chmod 755 b; ln -s b link; echo mine > ~/settings");
  const describe = `find . ~ "$TMPDIR" -printf '%p %y %m %l\\n' | sort; cat data/a b ~/settings`;
  const before = await run(describe);
  expect(await supervisor.snapshot("data")).toBe(3);

  await run(`echo ONE > data/a; rm b link ~/settings; mkdir b; ln -s data link; touch new "$TMPDIR/new"`);
  await supervisor.restore("data");

  expect(await run(describe)).toEqual(before);
  expect(await supervisor.snapshot("again")).toBe(0);
});

test("a restore leaves installed dependencies and uploaded files alone", async () => {
  const { supervisor, run, folders } = await startSupervisor();
  await run("mkdir node_modules");
  await supervisor.snapshot("data");
  await run("echo kept > node_modules/cache");
  await supervisor.uploadFile("note", "kept");

  await supervisor.restore("data");

  expect((await run(`cat node_modules/cache ${folders.files}/note`)).stdout).toBe("kept\nkept");
});

test("a kill ends a daemon that left its process group and ignores SIGTERM", async () => {
  const { supervisor, run } = await startSupervisor();
  const daemon = `setsid sh -c 'trap "" TERM; echo $$ > pid; exec sleep 300' >/dev/null 2>&1 &`;
  const pid = Number((await run(`${daemon} until [ -s pid ]; do sleep 0.01; done; cat pid`)).stdout);
  expect(isAlive(pid)).toBe(true);

  await supervisor.killAll(50);

  expect(isAlive(pid)).toBe(false);
});

test("of a flood of output it keeps the end, and says how much it dropped", async () => {
  const { supervisor } = await startSupervisor();
  const printed = 50_000_000;
  const command = `yes | head -c ${printed - 4}; echo end`;

  const { exit, output } = await supervisor.run({ command, dir: ".", env: {} }, 120_000);

  const [, dropped, kept] = /^\n\[(\d+) characters of output dropped\]\n(.*)$/s.exec(textOf(output));
  expect(exit).toEqual({ code: 0, signal: null });
  expect(kept.length).toBeLessThanOrEqual(2 * 1024 * 1024);
  expect(Number(dropped) + kept.length).toBe(printed);
  expect(kept.endsWith("end\n")).toBe(true);
});

test("a tunnel reaches a port on the loopback, and there is none to a closed port", async () => {
  const { supervisor } = await startSupervisor();
  const server = await greeter();

  const socket = await supervisor.tunnel(server.port);
  socket.write("Ada");

  expect(await text(socket)).toBe("hello Ada");
  await server.close();
  expect(await supervisor.tunnel(server.port)).toBeUndefined();
});

test("a wrong token gets no command and no tunnel", async () => {
  const { clientWith, folders } = await startSupervisor();
  const stranger = clientWith("wrong");

  await expect(stranger.spawn({ command: "touch ran", dir: ".", env: {} })).rejects.toThrow("401");

  expect(await stranger.tunnel((await greeter()).port)).toBeUndefined();
  expect(existsSync(join(folders.app, "ran"))).toBe(false);
});

test("it reads only regular files of the service that are small enough", async () => {
  const { supervisor, run, folders, root } = await startSupervisor();
  await writeFile(join(root, "outside"), "not the service's");
  await run("printf héllo > small; mkfifo pipe; mkdir folder; ln -s ../outside link");
  const read = (name, maxBytes = 100) => supervisor.readFile(`${folders.app}/${name}`, maxBytes);

  expect(await read("small")).toBe("héllo");
  expect(await read("small", 5)).toBeUndefined();
  for (const name of ["absent", "pipe", "folder", "link", "../outside"]) expect(await read(name), name).toBeUndefined();
});

test("it finds the app's files by name, outside its dependencies", async () => {
  const { supervisor, run, folders } = await startSupervisor();
  await run("mkdir -p dist/assets node_modules; touch app.js dist/assets/app.js node_modules/app.js");

  expect(await supervisor.findFiles("app.js")).toEqual([`${folders.app}/app.js`, `${folders.app}/dist/assets/app.js`]);
});

test("laid files stay inside the app, and a restore undoes them", async () => {
  const { supervisor, run } = await startSupervisor();
  await run("echo head > kept; echo head > added; ln -s ~ linked; echo mine > ~/a");
  await supervisor.snapshot("data");
  const base64 = btoa("base\n");

  await supervisor.layFiles([
    { path: "added" },
    { path: "linked/a" },
    { path: "kept", base64 },
    { path: "linked/a", base64 },
  ]);

  expect((await run("cat kept added linked/a ~/a")).stdout).toBe("base\nbase\nmine\n");
  await expect(supervisor.layFiles([{ path: "../home/a", base64 }])).rejects.toThrow();
  await supervisor.restore("data");
  expect((await run("cat kept added linked/a")).stdout).toBe("head\nhead\nmine\n");
});
