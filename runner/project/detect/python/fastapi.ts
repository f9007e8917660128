import { posix } from "node:path";
import { blank, type Detector } from "../detection.ts";
import type { Folder } from "../folder.ts";
import { dataScripts, dotted, factory, findApp, inBestOrder, pythonFile } from "./servers.ts";

export const detectFastApi: Detector = (folder) => {
  const app = findApp(folder, "(?:FastAPI|Starlette)");
  if (!app) return undefined;
  const { from, variable } = app;
  const callable = variable ?? `${factory.exec(folder.text(from))?.[1]} --factory`;
  const [first, ...others] = importRoots(folder, from).map((root) => {
    const target = `${dotted(posix.relative(root, from))}:${callable}`;
    return { value: `uvicorn ${root === "." ? "" : `--app-dir ${root} `}${target} --port "$PORT"`, from };
  });
  const starts = first ? [...inBestOrder(folder, from, first), ...others] : [];
  return { ...blank("FastAPI"), migrate: dataScripts(folder), starts };
};

/** The folders that a file's imports may start at. One that has what it imports comes first. */
function importRoots(folder: Folder, from: string): string[] {
  const above = from.split("/").slice(0, from.endsWith("/__init__.py") ? -2 : -1);
  const roots = [".", ...above.map((_, index) => above.slice(0, index + 1).join("/"))];
  const imported = [...folder.text(from).matchAll(/^(?:from|import) (\w+)/gm)].slice(0, 100);
  const rank = (root: string) =>
    imported.some(
      ([, name]) => folder.has(`${root}/${name}.py`) || folder.within(`${root}/${name}`).own(pythonFile).length > 0,
    )
      ? 2
      : Number(root === "src");
  return roots.toSorted((a, b) => rank(b) - rank(a)).slice(0, 2);
}
