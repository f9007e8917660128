import { type Demand, waysFinder } from "../graph/reached.ts";
import type { Survey } from "../graph/survey.ts";
import type { Observation } from "../session/observation.ts";
import type { FileAccount } from "./account.ts";

const maxFiles = 100;
/** The handler was most likely never entered. */
const turnedAway = [401, 403, 404, 405];

export function demandsOf({ resolved, exchanges = [], page, command }: Observation): Demand[] {
  // A page may ask any service.
  const service = "request" in resolved ? resolved.service : undefined;
  const served = exchanges.filter(({ result }) => !turnedAway.includes(Number(result)));
  // A router in the browser shows a page without asking for it.
  const shown = page && !exchanges.some(({ url }) => url === page.url) ? [{ method: "GET", url: page.url }] : [];
  const requests = [...served, ...shown].flatMap(({ method, url }) => {
    if (!URL.canParse(url)) return [];
    const { pathname, hash } = new URL(url);
    return { method, path: hash.startsWith("#/") ? hash.slice(1) : pathname, service };
  });
  return command && "run" in resolved ? [{ command: resolved.run.slice(0, 300) }] : requests;
}

/** Only a file's `method` changes. It has no lines that were missed, so it cannot make a run inconclusive. */
export function withInference(files: FileAccount[], survey: Survey, demands: Demand[]): FileAccount[] {
  const unknown = files
    .filter(({ method, path }) => method === "unknown" && survey.graph.files.has(path))
    .slice(0, maxFiles);
  if (unknown.length === 0) return files;
  const waysTo = waysFinder(survey, demands);
  return files.map((file) => {
    if (!unknown.includes(file)) return file;
    const ways = waysTo(file.path);
    return { ...file, ways, method: ways.taken.length > 0 ? "inferred" : "unknown" };
  });
}
