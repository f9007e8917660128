import { expect, test } from "vitest";
import { PortFinder } from "./port-finder.ts";

function watch(finder = new PortFinder({ tunnel: async () => undefined })) {
  const clock = { now: 0 };
  return { finder, clock, follow: finder.follower("npm start", 3000, () => clock.now) };
}

test("another port is taken once the one that was asked for has had its time, and never a debugger's", async () => {
  const { finder, clock, follow } = watch();
  expect(await follow([9229])).toBe(false);
  clock.now = 5000;
  expect(await follow([8080, 9229])).toBe(false);
  clock.now = 7000;
  expect(await follow([8080, 9229])).toBe(true);
  expect(finder.fixedPort).toBe(8080);
});

test("a port that the system picks is followed at once at later starts, and stays out of the address bar", async () => {
  const { finder, clock, follow } = watch();
  await follow([40_001]);
  clock.now = 2000;
  await follow([40_001]);
  expect(await watch(finder).follow([40_002])).toBe(true);
  expect([finder.port, finder.fixedPort]).toEqual([40_002, undefined]);
});

test("a server that has been ready keeps its port when a later start is slow to open it", async () => {
  const { finder, clock, follow } = watch();
  finder.settle("npm start");
  await follow([9100]);
  clock.now = 5000;
  expect(await follow([9100])).toBe(false);
  expect(finder.port).toBeUndefined();
});
