import { randomUUID } from "node:crypto";
import { execa } from "execa";
import { expect, test } from "vitest";
import { connect, notesApp } from "../support/mcp.ts";
import { createProject } from "../support/project.ts";

const patiently = { timeout: 60_000 };

/** A server on an app whose processes can be told from all others. */
async function serveApp({ builds = true, args = [] } = {}) {
  const mark = randomUUID();
  const build = builds ? undefined : `node -e 'setInterval(() => {}, 1000)' ${mark}`;
  const services = { web: { build, start: `node server.js ${mark}` } };
  const project = await createProject(notesApp(undefined, { services }), { "other.js": "" });
  const server = await connect(project.dir, args);
  const isRunning = async () => (await execa("ps", ["-eww", "-o", "args"])).stdout.includes(mark);
  return { ...server, isRunning };
}

test.each(["end of input", "SIGTERM", "SIGINT", "SIGKILL"])("%s leaves no process and no file", async (ending) => {
  const { call, callOnce, client, pid, isRunning, leftovers } = await serveApp();
  await call("open_session");
  await call("perform", { steps: [{ visit: "/" }] });
  await callOnce("run", { waitSeconds: 1 });
  expect(await isRunning()).toBe(true);

  if (ending.startsWith("SIG")) process.kill(pid, ending);
  else await client.close();
  await expect.poll(isRunning, patiently).toBe(false);
  await expect.poll(leftovers, patiently).toEqual([]);
});

test.each(["run", "open_session"])("%s stops when its call or its job is cancelled", async (name) => {
  const { call, callOnce, isRunning, leftovers } = await serveApp({ builds: false });
  const stop = new AbortController();
  const first = callOnce(name, { waitSeconds: 600 }, { signal: stop.signal, timeout: 600_000 });
  await expect.poll(isRunning, patiently).toBe(true);
  stop.abort();
  await expect(first).rejects.toThrow();
  await expect.poll(isRunning, patiently).toBe(false);

  const { job } = await callOnce(name, { waitSeconds: 0 });
  await expect.poll(isRunning, patiently).toBe(true);
  await call("cancel", { job });
  expect(await call("wait", { job })).toMatchObject({ isError: true, text: `ERROR: ${job} was cancelled.` });
  expect(await isRunning()).toBe(false);
  expect(await leftovers()).toHaveLength(1);
  expect((await call("look", { at: "logs" })).text).toContain("No session is open");
});

test("a fourth session is refused, and closing one that still builds ends its job", async () => {
  const { call, callOnce } = await serveApp({ builds: false });
  const [{ job }] = await Promise.all([1, 2, 3].map(() => callOnce("open_session", { waitSeconds: 0 })));
  expect((await call("open_session")).text).toContain("At most 3 sessions");
  expect((await call("close_session", { session: "session-1" })).text).toBe("CLOSED: session-1");
  expect((await call("wait", { job })).text).toBe("ERROR: session-1 was closed.");
});

test("a session expires when it is idle, and not during a step", async () => {
  const { call, isRunning } = await serveApp({ args: ["--idle-timeout", "1s"] });
  const [, waited] = await Promise.all([call("open_session"), call("perform", { steps: [{ wait: "2s" }] })]);
  expect(waited.text).toContain("no check failed");
  await expect.poll(isRunning, patiently).toBe(false);
  expect((await call("look", { at: "logs" })).text).toContain("session-1 was closed after 1s without a call");
});
