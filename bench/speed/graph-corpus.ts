import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { Library } from "../../runner/graph/library.ts";
import { type Blob, listBlobs, readBlobs } from "../../runner/project/blobs.ts";
import { git } from "../../runner/project/git.ts";
import { decodeText } from "../../runner/project/texts.ts";

/** Texts by path. */
export type Texts = Map<string, string>;

const installed = fileURLToPath(new URL("../../node_modules", import.meta.url));
const script = /\.([cm]?[jt]s|[jt]sx)$/;
const declaration = /\.d\.[cm]?ts$/;
/** Beyond these, a file is a bundle or a table that no project keeps as its source. */
const maxFileBytes = 256 * 1024;
const maxBytesPerLine = 100;

export const countLines = (...texts: string[]): number =>
  texts.reduce((sum, text) => sum + text.split("\n").length - 1, 0);

/** The packages that the lockfile installs, in the order of their paths, up to `lines` of code. */
export async function installedPackages(lines: number): Promise<Texts> {
  const entries = await readdir(installed, { recursive: true, withFileTypes: true });
  const paths = entries
    .filter((entry) => entry.isFile())
    .map((entry) => relative(installed, join(entry.parentPath, entry.name)))
    .filter((path) => !/(^|\/)(\.|node_modules\/|vendor\/)/.test(path))
    .sort();
  const texts: Texts = new Map();
  let gathered = 0;
  for (const path of paths) {
    const isCode = script.test(path) && !declaration.test(path);
    if (!isCode && basename(path) !== "package.json") continue;
    const text = await readFile(join(installed, path), "utf8");
    if (isCode && text.length > Math.min(maxFileBytes, maxBytesPerLine * (countLines(text) + 1))) continue;
    texts.set(`packages/${path}`, text);
    gathered += isCode ? countLines(text) : 0;
    if (gathered >= lines) return texts;
  }
  throw new Error(`node_modules has only ${gathered} of ${lines} lines. Run npm run setup.`);
}

/** The code and the manifests of a repository's last commit. */
export async function committedIn(cwd: string): Promise<Texts> {
  const files = { blobs: () => listBlobs("HEAD", { cwd }), contents: (blobs: Blob[]) => readBlobs(blobs, { cwd }) };
  const { code, manifests } = await new Library().list(files);
  const texts: Texts = new Map();
  for await (const [{ path }, bytes] of files.contents([...code, ...manifests])) texts.set(path, decodeText(bytes));
  return texts;
}

/** With one commit, packed as after a clone. */
export async function makeRepository(cwd: string, texts: Texts): Promise<void> {
  for (const [path, text] of texts) {
    await mkdir(dirname(join(cwd, path)), { recursive: true });
    await writeFile(join(cwd, path), text);
  }
  const settings = ["user.name=bench", "user.email=bench@example.com", "commit.gpgSign=false", "gc.auto=0"];
  await git(["init", "--quiet", "--initial-branch=main"], { cwd });
  await git(["add", "--all", "--force"], { cwd });
  await git([...settings.flatMap((one) => ["-c", one]), "commit", "--quiet", "--message=Add the code"], { cwd });
  await git(["repack", "-a", "-d", "--quiet", "--window=0"], { cwd });
}
