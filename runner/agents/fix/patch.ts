import { isUtf8 } from "node:buffer";
import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { configFileNames } from "../../../crds/config.ts";
import type { Fix } from "../../../crds/report.ts";
import { parseJson, valueAt } from "../../../lib/json.ts";
import type { Redactor } from "../../../lib/redact.ts";
import type { Source } from "../../project/source.ts";
import { kindOf } from "../../reach/change/file-kind.ts";
import { isTestFile } from "../../suites/edits.ts";
import { Misuse } from "../model/tool.ts";

const maxFileBytes = 512 * 1024;
/** They say which tests run, and how. */
const testSettings =
  /(^|\/)((jest|vitest|vite|playwright|karma|ava|cypress)\.conf\w*\.\w+|\.mocharc\.\w+|conftest\.py|(pytest|tox)\.ini|setup\.cfg|pyproject\.toml|(Make|Rake)file|\.npmrc|\.rspec|pom\.xml|build\.gradle(\.kts)?)$/;
const testSettingsOfManifest = ["scripts", "jest", "mocha", "ava", "tap"];

export const replacementsSchema = z
  .array(
    z.strictObject({
      file: z.string().min(1),
      old: z.string().min(1).max(4000).describe("Text that the file has exactly once, without line numbers"),
      new: z.string().max(4000),
    }),
  )
  .min(1)
  .max(10);

export interface Patch {
  source: Source;
  /** For `git apply` in the project's folder. */
  diff: string;
  edits: Fix["edits"];
}

/** Head with the replacements. A patch may change the app, and nothing by which it is judged. */
export async function applyPatch(
  head: Source,
  replacements: z.infer<typeof replacementsSchema>,
  redactor: Redactor,
): Promise<Patch> {
  const files = new Map<string, { before: string; after: string }>();
  for (const { file, old, new: text } of replacements) {
    const path = posix.normalize(file);
    const before = files.get(path)?.before ?? (await editableText(head, path));
    const current = files.get(path)?.after ?? before;
    // A model is shown every file with plain line ends.
    const fit = (part: string) => (current.includes("\r\n") ? part.replace(/\r?\n/g, "\r\n") : part);
    const parts = current.split(fit(old));
    if (parts.length !== 2)
      throw new Misuse(`The old text must be in its file once, and is ${parts.length - 1} times.`);
    if (redactor.find(text).length > 0) throw new Misuse("The new text has a credential in it.");
    files.set(path, { before, after: parts.join(fit(text)) });
  }
  const changed = [...files].filter(([, { before, after }]) => before !== after);
  if (changed.length === 0) throw new Misuse("That changes nothing.");
  if (changed.some(([path, texts]) => posix.basename(path) === "package.json" && changesTestSettings(texts)))
    throw new Misuse("A patch cannot change the scripts or the test settings of package.json.");
  const source = await head.withFiles(new Map(changed.map(([path, { after }]) => [path, after])));
  return {
    source,
    diff: withoutGitHeaders(await source.diffSince(head, Infinity)),
    edits: changed.map(([file, { before, after }]) => ({ file, ...editBetween(before, after) })),
  };
}

/** With them, git takes paths from the top of the repository, and in a subfolder skips the patch without a word. */
const withoutGitHeaders = (diff: string) =>
  diff
    .split("\n")
    .filter((line) => !/^(diff --git|index) /.test(line))
    .join("\n");

async function editableText(head: Source, path: string): Promise<string> {
  const id = (await head.blobIds()).get(path);
  const file = id ? await head.file(path) : undefined;
  if (!file) throw new Misuse("A patch can change only files that the project has.");
  if (kindOf(path) === "inert" || isTestFile(path) || configFileNames.includes(path) || testSettings.test(path))
    throw new Misuse("A patch cannot change tests, their settings, docs or trialrun.yaml.");
  const bytes = file.size <= maxFileBytes ? await file.read() : undefined;
  // A link has another id than what it leads to.
  if (!bytes || !isUtf8(bytes) || file.id !== id) throw new Misuse("A patch can change only plain text files.");
  return bytes.toString();
}

const changesTestSettings = ({ before, after }: { before: string; after: string }) =>
  testSettingsOfManifest.some(
    (key) => !isDeepStrictEqual(valueAt(parseJson(before), key), valueAt(parseJson(after), key)),
  );

/** One run of at least one line, as a suggestion on GitHub must be. */
export function editBetween(before: string, after: string): Omit<Fix["edits"][number], "file"> {
  const [old = [], now = []] = [before, after].map((text) => text.match(/[^\n]*\n|[^\n]+/g) ?? []);
  const shared = Math.min(old.length - 1, now.length);
  let [start, end] = [0, 0];
  while (start < shared && old[start] === now[start]) start += 1;
  while (start + end < shared && old.at(-1 - end) === now.at(-1 - end)) end += 1;
  const text = now.slice(start, now.length - end).join("");
  return { line: start + 1, endLine: old.length - end, text: text.replace(/[^\n]$/, "$&\n") };
}
