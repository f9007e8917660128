import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createPatch } from "diff";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { commandCrash } from "../../checks/crash.ts";
import { Change } from "../change.ts";
import { Random } from "../random.ts";
import { probeCommands } from "./commands.ts";

const onBothSides = async (act) => {
  const [base, head] = await Promise.all([act("base"), act("head")]);
  return { base, head };
};

/**
 * Probes the shell script `tool` in two folders, head's with `edits` made to it. Gives the titles of head's crashes,
 * and of the suspicions that hold from fresh data: under `meant` where the change gives a sign of intent.
 */
export async function probe(files, edits, otherFilesOfHead = {}) {
  const tool = edits.reduce((text, [before, after]) => text.replace(before, () => after), files.tool);
  const trees = { base: files, head: { ...files, ...otherFilesOfHead, tool } };
  const root = await mkdtemp(join(tmpdir(), "commands-"));
  onTestFinished(() => rm(root, { recursive: true }));
  const reset = () => onBothSides((side) => unpack(trees[side], join(root, side)));
  const take = (step) => onBothSides((side) => observe(step, join(root, side)));

  const [crashes, suspicions] = [new Set(), []];
  let isFresh = false;
  const tour = {
    hasTimeLeft: () => true,
    begin() {},
    restart() {
      isFresh = false;
    },
    suspect: (suspicion) => suspicions.push(suspicion),
    async perform(step) {
      if (!isFresh) await reset();
      isFresh = true;
      const seen = await take(step);
      const [onBase, onHead] = [seen.base, seen.head].map((observation) => commandCrash(observation)[0]);
      if (onHead && !onBase) crashes.add(onHead.title);
      return { ...seen, failed: { base: !!onBase, head: !!onHead }, isFatal: !!(onBase ?? onHead) };
    },
  };
  await probeCommands(tour, groundOf(trees));

  const result = { found: [...crashes], meant: [] };
  for (const { title, steps, intent } of suspicions) {
    await reset();
    for (const step of steps.slice(0, -1)) await take(step);
    const { base, head } = await take(steps.at(-1));
    if (isMet(base) && !isMet(head)) result[intent ? "meant" : "found"].push(title);
  }
  return result;
}

const isMet = ({ step: { expect }, command }) =>
  command.exit.code === (expect.exitCode ?? 0) && command.stdout.includes(expect.stdout ?? "");

async function unpack(files, folder) {
  await rm(folder, { recursive: true, force: true });
  for (const [path, text] of Object.entries({ ...files, ".cache/keep": "" })) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), text);
  }
}

async function observe(step, cwd) {
  const options = {
    cwd,
    env: { TMPDIR: join(cwd, ".cache") },
    input: step.stdin,
    reject: false,
    stripFinalNewline: false,
  };
  const { exitCode, stdout, stderr, durationMs } = await execa("sh", ["-c", step.run], options);
  return { step, durationMs, command: { exit: { code: exitCode }, stdout, stderr } };
}

function groundOf(trees) {
  const sourceOf = (files) => {
    const read = async () => new Map(Object.entries(files));
    return { texts: read, blobIds: read };
  };
  const changed = Object.keys(trees.head).filter((path) => trees.head[path] !== trees.base[path]);
  return {
    sources: { base: sourceOf(trees.base), head: sourceOf(trees.head) },
    services: { head: [{ dir: ".", isMain: true, programs: { tool: "sh tool" } }] },
    change: new Change(changed.map((path) => createPatch(path, trees.base[path] ?? "", trees.head[path])).join("")),
    random: new Random("1"),
    decoys: [],
    decoyFile: ".env.secret",
  };
}
