import type { Line, Origin } from "../scripts/origins.ts";
import { isDependency } from "../scripts/repository.ts";
import { isWebUrl, pathOf, type ServiceFiles } from "../scripts/service-files.ts";
import { type SideView, traceOnce } from "../side-view.ts";
import { type Frame, framesIn } from "./frames.ts";

const maxFrames = 100;
const javaScript = /\.[cm]?js$/;

/** Positions under these names are in a compiled script that is no file on disk. */
const isServed = (name: string) => isWebUrl(name) || name.startsWith("webpack-internal:");

/** The repository's frame nearest the throw, or the nearest on a changed line where there is one. */
export async function lineFromStacks(view: SideView, stacks: string[]): Promise<Line | undefined> {
  const frames = stacks.flatMap(framesIn).filter(({ name }) => !name.startsWith("node:") && !isDependency(name));
  const distinct = new Map(frames.map((frame) => [JSON.stringify(frame), frame]));
  let nearest: Line | undefined;
  for (const frame of [...distinct.values()].slice(0, maxFrames)) {
    const line = await (isServed(frame.name) ? lineOfUrl(view, frame) : lineOfPath(view, frame)).catch(() => undefined);
    if (line && isChanged(view, line)) return line;
    nearest ??= line;
  }
  return nearest;
}

function isChanged({ changed }: SideView, { file, line }: Line): boolean {
  const { spans = [], lines } = changed.find(({ path }) => path === file) ?? {};
  return lines?.has(line) || spans.some(({ start, count }) => line >= start && line < start + count);
}

async function lineOfPath(view: SideView, frame: Frame): Promise<Line | undefined> {
  const path = pathOf(frame.name);
  for (const files of view.services) {
    const app = (await files.folders())?.app;
    const isOnDisk = app !== undefined && path.includes(`${app}/`);
    // A toolchain's own file may be named like one of the repository's.
    if (!isOnDisk && frame.name.replace(/^file:\/\//, "").startsWith("/")) continue;
    // A frame in any other language, TypeScript too, already names the source.
    const origin = isOnDisk && javaScript.test(path) ? await originOnDisk(view, path, files) : undefined;
    // One line of compiled code may hold many of the source.
    if (origin && frame.column) return origin.lineAt({ line: frame.line, column: frame.column - 1 });
    const file = await view.origins.fileNamed(path, files);
    if (file) return { file, line: frame.line };
  }
  return undefined;
}

async function lineOfUrl(view: SideView, { name, line, column = 1 }: Frame): Promise<Line | undefined> {
  const loaded = view.scriptsByUrl.get(name)?.filter(({ start }) => start.line <= line);
  const [script] = loaded?.sort((a, b) => b.start.line - a.start.line) ?? [];
  if (script) return script.origin.lineAt({ line: line - script.start.line + 1, column: column - 1 });
  return (await originOfUnmetered(view, name))?.lineAt({ line, column: column - 1 });
}

/** No meter saw the script, so it is found on disk or, as a dev server compiles it, asked for. */
async function originOfUnmetered(view: SideView, url: string): Promise<Origin | undefined> {
  if (!isWebUrl(url)) return undefined;
  const path = pathOf(url);
  for (const files of view.services) {
    const [file] = /\.([cm]?js|html)$/.test(path) ? await files.servedAs(path) : [];
    if (file) return originOnDisk(view, file, files);
    const text = /\.([cm]?[jt]sx?|vue|svelte)$/.test(path) ? await files.download(new URL(url)) : undefined;
    if (text !== undefined) return view.origins.of({ url, text }, [files]);
  }
  return undefined;
}

function originOnDisk(view: SideView, path: string, files: ServiceFiles): Promise<Origin | undefined> {
  return traceOnce(view, { hash: files.service.spec.name, url: path }, async () => {
    const text = await files.read(path);
    return text === undefined ? undefined : view.origins.of({ url: path, text }, [files]);
  });
}
