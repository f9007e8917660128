import { mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createTwoFilesPatch } from "diff";
import { execa } from "execa";
import { chromium } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { canDial, dial } from "../../../lib/sockets.ts";
import { launchOptions } from "../../../runner/browser/launch.ts";
import { Change } from "../../../runner/explorers/change.ts";
import { crawl } from "../../../runner/explorers/crawler/crawler.ts";
import { Random } from "../../../runner/explorers/random.ts";
import { LockStepTour } from "../../../runner/tour/tour.ts";
import { temporaryFolder } from "../project.ts";

const spec = { name: "web", isMain: true, listens: true, env: {} };

/** A side with no sandbox, which would take longer than the crawl. Its server.js listens on a socket in its folder. */
async function bareSide(files) {
  const dir = await temporaryFolder();
  const path = join(dir, "socket");
  for (const [name, text] of Object.entries(files)) {
    await mkdir(dirname(join(dir, name)), { recursive: true });
    await writeFile(join(dir, name), text);
  }
  let server;
  const stop = async () => server?.kill() && (await server);
  onTestFinished(stop);
  return {
    service: () => ({ spec, origin: "http://localhost:3000" }),
    decoys: [],
    isOwnHost: (host) => host === "localhost",
    connect: async (host) => (host === "localhost" ? dial({ path }) : undefined),
    observe: async () => ({ outages: [], output: [], calls: [], spans: [] }),
    async reset() {
      await stop();
      await rm(path, { force: true });
      server = execa(process.execPath, ["server.js"], { cwd: dir, env: { PORT: path }, reject: false });
      for (let tries = 0; tries < 500 && !(await canDial({ path })); tries += 1) await sleep(20);
      return {};
    },
  };
}

/** `files` with some of their text replaced. */
export function edited(files, edits) {
  const edit = (text, [from, to]) => {
    expect(text).toContain(from);
    return text.replace(from, () => to);
  };
  return Object.fromEntries(
    Object.entries(files).map(([name, text]) => [name, Object.entries(edits[name] ?? {}).reduce(edit, text)]),
  );
}

/** Crawls both versions of an app to the end, and gives the titles of what the tour would go on to confirm. */
export async function leadsOf(base, head) {
  const browser = await chromium.launch(launchOptions());
  onTestFinished(() => browser.close());
  const setup = async (files) => ({
    side: await bareSide(files),
    mocks: {},
    limits: { deadlineMs: 30_000, patienceMs: 300 },
    browser: async () => browser,
    findSecrets: () => [],
    frozenStack: async () => undefined,
  });
  const tour = new LockStepTour({ head: await setup(head), base: await setup(base) }, () => {});
  const changed = Object.keys(head).filter((name) => head[name] !== base[name]);
  const diff = changed.map((name) => createTwoFilesPatch(name, name, base[name], head[name])).join("");
  tour.handTo("crawler", 500_000);
  await crawl(tour, {
    sources: { head: { texts: async () => new Map(Object.entries(head)) } },
    services: { head: [spec], base: [spec] },
    change: new Change(diff),
    random: new Random("test"),
    users: {},
  });
  await tour.close();
  const titles = (leads) => leads.map(({ title }) => title).sort();
  return {
    blamed: titles(tour.leads.ofHead.filter(({ intent }) => !intent)),
    meant: titles(tour.leads.ofHead.filter(({ intent }) => intent)),
    old: titles(tour.leads.shared),
    notReached: tour.notReached,
  };
}
