import {
  accessSync,
  type BigIntStats,
  chmodSync,
  chownSync,
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { join, resolve } from "node:path";

/** Large, and not where apps keep data. One that a snapshot saw is left as it is; a new one is removed. */
const dependencyFolders = new Set(["node_modules", ".venv", "venv", "site-packages", ".pnpm-store", ".yarn"]);
/** Package managers' caches, at the top of a home or temporary folder. They are never touched. */
const cacheFolders = new Set([".npm", ".cache", ".m2", ".gradle", ".cargo", ".local/share/pnpm", "node-compile-cache"]);

/** What a running app makes of its own code. On another commit it would pass for that commit's. */
const derivedName = /^(__pycache__|\.(next|nuxt|svelte-kit|vite|astro|turbo|cache)|dist|build|target|.*\.tsbuildinfo)$/;

const logFile = /\.(log|pid)$|\/logs?\/[^/]+$/;

type Owner = { uid: bigint; gid: bigint };

type Entry =
  | { type: "folder"; mode: number; owner: Owner; children: Map<string, Entry> }
  | { type: "file"; mode: number; owner: Owner; modified: Date; blob: string }
  | { type: "link"; target: string }
  | { type: "untouched" };

/** Saves and restores folders. Only what changed is copied, so a reset costs little more than listing them. */
export class Snapshots {
  /** By a name that is the same on each side. */
  readonly roots: Map<string, string>;
  readonly #caches: Set<string>;
  /** The roots that were links from the start, as one of an image may be. No other link is followed. */
  readonly #linkedRoots = new Set<string>();
  readonly #blobDir: string;
  readonly #saved = new Map<string, Map<string, Map<string, Entry>>>();
  /** For each live file: the blob that it equals for as long as its stamp stays the same. */
  readonly #known = new Map<string, { stamp: string; blob: string }>();
  #blobs = 0;
  #changedData = 0;

  constructor({ app, home, tmp }: { app: string; home: string; tmp: string }, blobDir: string) {
    this.roots = new Map(Object.entries({ app, home, tmp }));
    this.#caches = new Set([home, tmp].flatMap((root) => [...cacheFolders].map((name) => join(root, name))));
    this.#blobDir = blobDir;
    mkdirSync(blobDir, { recursive: true });
  }

  /** Covers these folders in place of the app's. The root of the file system is too much to cover. */
  coverInstead(folders: string[]): void {
    this.roots.delete("app");
    for (const folder of folders.toSorted((a, b) => a.length - b.length)) {
      const isCovered = [...this.roots.values()].some((root) => `${folder}/`.startsWith(`${root}/`));
      if (folder !== "/" && !isCovered && mayAccess(folder, constants.R_OK)) this.roots.set(folder, folder);
      if (this.roots.has(folder) && !isFolder(folder)) this.#linkedRoots.add(folder);
    }
  }

  /** Returns how many files were new or changed, logs aside. */
  save(name: string): number {
    this.#changedData = 0;
    const roots = [...this.roots.values()].filter((root) => this.#isInPlace(root));
    this.#saved.set(name, new Map(roots.map((root) => [root, this.#saveFolder(root)])));
    return this.#changedData;
  }

  restore(name: string): void {
    const trees = this.#saved.get(name);
    if (!trees) throw new Error(`no snapshot ${name}`);
    for (const [root, tree] of trees) {
      if (!this.#isInPlace(root)) {
        remove(resolve(root));
        mkdirSync(root, { recursive: true });
      }
      this.#restoreFolder(root, tree);
    }
  }

  /** The files under a root that are new or changed since a snapshot, and its new folders, each as `./PATH`. */
  dataSince(name: string, root: string): string[] {
    const walk = (dir: string, saved: Map<string, Entry> | undefined): string[] =>
      readdirSync(join(root, dir), { withFileTypes: true }).flatMap((item) => {
        const [relative, path, entry] = [`${dir}/${item.name}`, join(root, dir, item.name), saved?.get(item.name)];
        if (derivedName.test(item.name) || dependencyFolders.has(item.name) || this.#caches.has(path)) return [];
        if (entry?.type === "untouched") return [];
        if (item.isDirectory())
          return entry?.type === "folder" ? walk(relative, entry.children) : [relative, ...walk(relative, undefined)];
        const isAsSaved =
          entry?.type === "file" && this.#blobOf(path, lstatSync(path, { bigint: true })) === entry.blob;
        return item.isFile() && !isAsSaved ? [relative] : [];
      });
    return this.#isInPlace(root) ? walk(".", this.#saved.get(name)?.get(root)) : [];
  }

  #isInPlace(root: string): boolean {
    return this.#linkedRoots.has(root) || isFolder(root);
  }

  #saveFolder(dir: string): Map<string, Entry> {
    return new Map(readdirSync(dir).map((name) => [name, this.#saveEntry(join(dir, name), name)]));
  }

  #saveEntry(path: string, name: string): Entry {
    const stats = lstatSync(path, { bigint: true, throwIfNoEntry: false });
    // It was removed a moment ago, or its name is not UTF-8.
    if (!stats) return { type: "untouched" };
    const mode = Number(stats.mode) & 0o7777;
    if (stats.isSymbolicLink()) return { type: "link", target: readlinkSync(path) };
    // An image may have files that are not for its user.
    if (!mayAccess(path, constants.R_OK)) return { type: "untouched" };
    const owner = { uid: stats.uid, gid: stats.gid };
    if (stats.isDirectory() && !dependencyFolders.has(name) && !this.#caches.has(path) && !isReadOnlyMount(path)) {
      return { type: "folder", mode, owner, children: this.#saveFolder(path) };
    }
    if (!stats.isFile()) return { type: "untouched" };
    let blob = this.#blobOf(path, stats);
    if (!blob) {
      blob = join(this.#blobDir, String(this.#blobs++));
      if (!logFile.test(path)) this.#changedData += 1;
      try {
        copyFileSync(path, blob, constants.COPYFILE_FICLONE);
      } catch (error) {
        // A running database removes files of its own at any time.
        if ((error as NodeJS.ErrnoException).code === "ENOENT") return { type: "untouched" };
        throw error;
      }
      this.#known.set(path, { stamp: stampOf(stats), blob });
    }
    return { type: "file", mode, owner, modified: stats.mtime, blob };
  }

  #restoreFolder(dir: string, children: Map<string, Entry>): void {
    for (const name of readdirSync(dir)) {
      if (!children.has(name) && !this.#caches.has(join(dir, name))) remove(join(dir, name));
    }
    for (const [name, entry] of children) this.#restoreEntry(join(dir, name), entry);
  }

  #restoreEntry(path: string, entry: Entry): void {
    const stats = lstatSync(path, { bigint: true, throwIfNoEntry: false });
    if (entry.type === "folder") {
      if (!stats?.isDirectory()) remove(path);
      mkdirSync(path, { recursive: true });
      if (Number(stats?.mode) % 0o10000 !== (entry.mode | 0o700) && mayChange(stats))
        chmodSync(path, entry.mode | 0o700);
      giveBack(path, entry.owner);
      this.#restoreFolder(path, entry.children);
    } else if (entry.type === "link") {
      if (stats?.isSymbolicLink() && readlinkSync(path) === entry.target) return;
      remove(path);
      symlinkSync(entry.target, path);
    } else if (entry.type === "file" && !(stats && this.#blobOf(path, stats) === entry.blob)) {
      remove(path);
      copyFileSync(entry.blob, path, constants.COPYFILE_FICLONE);
      giveBack(path, entry.owner);
      chmodSync(path, entry.mode);
      utimesSync(path, entry.modified, entry.modified);
      this.#known.set(path, { stamp: stampOf(lstatSync(path, { bigint: true })), blob: entry.blob });
    }
  }

  #blobOf(path: string, stats: BigIntStats): string | undefined {
    const known = this.#known.get(path);
    return known?.stamp === stampOf(stats) ? known.blob : undefined;
  }
}

// A program can set a file's modification time back, but not its change time.
const stampOf = (stats: BigIntStats) => `${stats.ino}:${stats.size}:${stats.ctimeNs}`;

// With a slash at its end, even lstat follows a link.
const isFolder = (path: string) => lstatSync(resolve(path), { throwIfNoEntry: false })?.isDirectory() === true;

function mayAccess(path: string, mode: number): boolean {
  try {
    accessSync(path, mode);
    return true;
  } catch {
    return false;
  }
}

const mayChange = (stats: BigIntStats | undefined) =>
  !stats?.isDirectory() || [0, Number(stats.uid)].includes(process.getuid?.() ?? 0);

/** Only root makes files for other users, as the entrypoint of a database's image does. */
function giveBack(path: string, { uid, gid }: Owner): void {
  const now = process.getuid?.() === 0 && lstatSync(path, { bigint: true });
  if (now && (now.uid !== uid || now.gid !== gid)) chownSync(path, Number(uid), Number(gid));
}

/** Such as a toolchain that the user keeps under /tmp. */
function isReadOnlyMount(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EROFS";
  }
}

const remove = (path: string) => rmSync(path, { recursive: true, force: true });
