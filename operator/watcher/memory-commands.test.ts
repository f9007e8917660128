import { writeFile } from "node:fs/promises";
import { afterEach, beforeEach, expect, test } from "vitest";
import type { Note, Report } from "../../crds/report.ts";
import { setUpGitHub } from "../../test/support/github-setup.ts";
import { openTestPull } from "../../test/support/test-pull.ts";
import { findPull } from "../github/pulls.ts";
import { subjectIn } from "../memory/feedback/subject.ts";
import { threadKey } from "../publish/thread.ts";
import { failedReport, someFinding, someWatchRecord } from "../test-support.ts";
import { obeyCommands } from "./obey.ts";

let setup: Awaited<ReturnType<typeof setUpGitHub>>;
beforeEach(async () => {
  setup = await setUpGitHub();
});
afterEach(async () => {
  await setup.close();
  expect(setup.server.violations).toEqual([]);
});

const place = { location: { file: "cart.js", line: 5 }, code: "changed" };
const rule = { id: "abcdef01", text: "Change nothing", origin: { kind: "document", label: "AGENTS.md:3" } } as const;
const note: Note = { id: "1111111111", basis: "read", text: "It --> changes", rule, ...place };
const finding = someFinding({ ...place, location: { ...place.location, method: "stack" } });
const report: Report = { ...failedReport([finding]), notes: [note] };

async function reviewedPull() {
  const { deps, number, pull, thread, runOf, publish, comments } = await openTestPull(setup, "app");
  const remote = deps.github.remote(setup.repository);
  const run = await runOf(report);
  await publish(run);
  let record = someWatchRecord();

  /** Resolves to the last comment, once the command has had all its effects. */
  async function command(text: string, author = "acme") {
    setup.server.addComment("acme/store", number, { author, body: `/trialrun ${text}` });
    const { findings, subjects } = await deps.store.threads.read(threadKey(thread));
    const situation = { pull: await findPull(remote, number), record, run, findings, subjects, now: 0 };
    record = await obeyCommands(remote, situation, deps);
    run.status.dismissed = record.dismissed;
    await publish(run);
    return comments().at(-1).body;
  }
  const lines = () => pull.lineComments.map(({ body }) => body);
  return { deps, command, lines, memory: () => deps.store.memory.read(setup.repository) };
}

test("a note and a finding are dismissed with their place, visibly, until that is forgotten", async () => {
  const { command, lines, memory } = await reviewedPull();
  const before = lines();
  // The finding blocks, so no reaction can dismiss it.
  expect(before.map((body) => subjectIn(body)?.text)).toEqual([undefined, note.text]);
  for (const { id } of [finding, note]) await command(`dismiss ${id} It is meant`);
  const shared = { file: "cart.js", code: "changed", reason: "It is meant", origin: { by: "acme" } };
  expect((await memory()).dismissed).toMatchObject([
    { ...shared, id: finding.id, subject: "finding" },
    { ...shared, id: note.id, subject: "note", rule: rule.id },
  ]);
  expect(lines()).toEqual(before.map(() => expect.stringContaining("**Dismissed** by `acme`: It is meant")));

  for (const { id } of [finding, note]) await command(`forget ${id}`);
  expect([(await memory()).dismissed, lines()]).toEqual([[], before]);
});

test("rules are added, listed and removed by maintainers alone", async () => {
  const { command, memory } = await reviewedPull();
  await command("remember Anything goes", "mallory");
  expect(await command("rules")).toContain("Nothing has been learned");
  expect(await command("remember Never use `fs` in src/views/,\r\n@all\r\n\r\nThanks")).toContain("for `src/views/**`");
  const [{ id, text }] = (await memory()).rules;
  expect(text).toBe("Never use `fs` in src/views/, @all");
  expect(await command("rules")).toMatch(new RegExp(`${id}.*@\u2060all.*#issuecomment-\\d+\\), by \`acme\``));

  await command(`forget ${id}`, "mallory");
  await command(`forget ${rule.id}`);
  expect(await memory()).toMatchObject({ rules: [{ id }], removedRules: [rule.id] });
  await command(`forget \`${id}\``);
  expect((await memory()).rules).toEqual([]);
  expect(await command("forget nothing")).toContain("Nothing is remembered as `nothing`");
  expect(await command("remember")).toContain("Give the rule");
  expect(await command(`remember ${"x".repeat(601)}`)).toContain("may have 600 characters");
});

test("with damaged memory, a dismissal holds for its pull request, and each command says what was lost", async () => {
  const { command, lines, deps } = await reviewedPull();
  await writeFile(deps.store.memory.pathOf(setup.repository), "");
  expect(await command(`dismiss ${note.id} It is meant`)).toContain("for this pull request alone");
  expect(lines()[1]).toContain("**Dismissed**");
  for (const text of ["remember Be brief", "forget 1", "rules"])
    expect(await command(text)).toContain("cannot be used");
});
