import { posix } from "node:path";
import { parseImage } from "../../../lib/image-reference.ts";
import { parseJson } from "../../../lib/json.ts";
import type { Folder } from "../detect/folder.ts";

const plain = (name: string) => name.toLowerCase().replace(/[^a-z0-9]/g, "");

/** What the project calls itself in its manifests and its README's title. */
function namesOf(root: Folder): string[] {
  const named = [
    (parseJson(root.text("package.json")) as { name?: unknown } | undefined)?.name,
    /^name\s*=\s*["']([^"']+)/m.exec(root.text("pyproject.toml"))?.[1],
    /^#\s+([\w-]+)\s*$/m.exec(root.text("README.md").slice(0, 500))?.[1],
  ];
  const module = /^module\s+(\S+)/m.exec(root.text("go.mod"))?.[1]?.replace(/\/v\d+$/, "") ?? "";
  const ofModule = posix.basename(module).replace(/\.\w+$/, "");
  return [...named.map((name) => (typeof name === "string" ? posix.basename(name) : "")), ofModule]
    .map(plain)
    .filter(Boolean);
}

/** Of the services that pull an image, by name: those whose image is a release of this project. */
export function publishedApps(images: Map<string, string>, root: Folder): string[] {
  const names = namesOf(root);
  const isOwn = (image: string) => names.includes(plain(posix.basename(parseImage(image)?.name ?? "")));
  return [...images].filter(([, image]) => isOwn(image)).map(([name]) => name);
}

export const usualDockerfile = (root: Folder): string | undefined =>
  root.first("Dockerfile", "docker/Dockerfile", "Containerfile");
