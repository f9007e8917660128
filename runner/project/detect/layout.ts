import { posix } from "node:path";
import type { ServiceConfig } from "../../../crds/config.ts";
import { composeAdvice, detectProject } from "./detect.ts";
import { leftOutApp } from "./detection.ts";
import type { Folder } from "./folder.ts";

const maxCandidates = 10;
const frontEndStacks = ["Vite", "Create React App", "Next.js", "Nuxt", "Astro"];
const localPort = /\/\/(?:localhost|127\.0\.0\.1):(\d{4})\b/g;

/** The services of a project that declares none: one, and a second for a front end that calls it on localhost. */
export function detectLayout(root: Folder): Record<string, ServiceConfig> {
  const web = detectProject(root);
  if (web.starts.length === 0 || frontEndStacks.includes(web.stack) || web.stack.endsWith("workspace"))
    return { web: {} };
  const dirs = root
    .own(/^([^/]+\/){1,2}package\.json$/)
    .slice(0, maxCandidates)
    .map(posix.dirname);
  for (const dir of dirs.filter((one) => one !== web.dir)) {
    const { stack } = detectProject(root, dir);
    if (!frontEndStacks.includes(stack)) continue;
    // The server's CORS rules will expect the framework's usual port.
    const usual = stack === "Vite" ? "5173" : "3000";
    const called = portsNamedIn(root.within(dir));
    const port = called.find((one) => one !== usual);
    if (port) return { web: { env: { PORT: port } }, ui: { dir, needs: ["web"], ready: "/", env: { PORT: usual } } };
  }
  return { web: {} };
}

function portsNamedIn(folder: Folder): string[] {
  const files = folder.own(/\.([cm]?[jt]sx?|vue|svelte)$|^(package\.json|\.env[\w.]*)$/);
  return files.flatMap((path) => [...folder.text(path).matchAll(localPort)].map(([, port = ""]) => port));
}

/** What a project left out, apart from the apps that are services after all. */
export const stillLeftOut = (leftOut: string[], services: Record<string, ServiceConfig>, compose: unknown): string[] =>
  leftOut.filter(
    (text) =>
      !(compose && text.endsWith(composeAdvice)) &&
      !Object.values(services).some(({ dir }) => dir && text === leftOutApp(dir)),
  );
