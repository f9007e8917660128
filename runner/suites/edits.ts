import { posix } from "node:path";
import type { FileChange } from "../project/changes.ts";
import type { Sources } from "../project/source.ts";
import type { LaidFile } from "../supervisor/protocol.ts";
import { testNamesIn } from "./test-names.ts";

/** What a change does to the tests in a service's folder. */
export interface TestEdits {
  /** Every file of the tests that differs, new ones included. */
  changes: FileChange[];
  /** Files that lost or changed a line. One that only gained tests still asks all that it did. */
  edited: string[];
  removed: string[];
  removedTests: string[];
  skippedTests: string[];
}

const testFiles = [
  /(^|\/)(tests?|specs?|__tests__|__mocks__|__snapshots__|__fixtures__|testdata)\//,
  /[._-](test|spec)\.\w+(\.snap)?$|(^|\/)(test[_-][^/]+|tests?)\.([cm]?[jt]s|py)$/,
  /(^|\/)(conftest\.py|pytest\.ini|\.mocharc\.\w+|(jest|vitest|ava)\.(config|setup)\.\w+|setupTests\.\w+)$/,
];
/** Where a file's path is its route, "test" is a page like any other. */
const routed = /(^|\/)(pages|routes|app|api)\/(.*\/)?tests?\/(page|route|index|\+\w+)\.\w+$/;

const maxReadFiles = 200;
const maxLaidBytes = 16 * 1024 * 1024;

export const isTestFile = (path: string): boolean => testFiles.some((kind) => kind.test(path)) && !routed.test(path);

export async function readTestEdits({ head, base }: Sources, dir: string): Promise<TestEdits> {
  const isOurs = (path: string) => isTestFile(path) && !posix.relative(`/${dir}`, `/${path}`).startsWith("../");
  const changes = (await head.changesSince(base)).filter(({ paths }) =>
    Object.values(paths).every((path) => path === undefined || isOurs(path)),
  );
  const edited: string[] = [];
  for (const { paths, hunks } of changes.slice(0, maxReadFiles)) {
    if (paths.base && (await hunks()).some((hunk) => hunk.base.count > 0)) edited.push(paths.base);
  }

  const texts = { head: await head.texts(), base: await base.texts() };
  const namesOn = (role: "head" | "base") =>
    changes.flatMap(({ paths }) => testNamesIn(texts[role].get(paths[role] ?? "") ?? ""));
  const active = (role: "head" | "base") => namesOn(role).flatMap(({ title, isSkipped }) => (isSkipped ? [] : title));
  const [declared, stillActive] = [new Set(namesOn("head").map(({ title }) => title)), new Set(active("head"))];
  const lost = [...new Set(active("base"))].filter((title) => !stillActive.has(title));
  return {
    changes,
    edited,
    removed: changes.flatMap(({ paths }) => (paths.head === undefined && paths.base) || []),
    removedTests: lost.filter((title) => !declared.has(title)),
    skippedTests: lost.filter((title) => declared.has(title)),
  };
}

export const altersOldTests = ({ edited, removed, skippedTests }: TestEdits): boolean =>
  edited.length + removed.length + skippedTests.length > 0;

/** What turns head's tests back into base's. Nothing when that is too much to send. */
export async function baseTestFiles({ base }: Sources, { changes }: TestEdits): Promise<LaidFile[] | undefined> {
  if (changes.length > maxReadFiles) return undefined;
  const laid: LaidFile[] = changes.flatMap(({ paths: { head, base } }) =>
    head && head !== base ? { path: head } : [],
  );
  let bytes = 0;
  for (const path of changes.flatMap(({ paths }) => paths.base ?? [])) {
    const file = await base.file(path);
    bytes += file?.size ?? 0;
    if (bytes > maxLaidBytes) return undefined;
    if (file) laid.push({ path, base64: (await file.read()).toString("base64") });
  }
  return laid;
}
