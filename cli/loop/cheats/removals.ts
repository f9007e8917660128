import { posix } from "node:path";
import type { Finding } from "../../../crds/report.ts";
import { parseRequestLine, type Step } from "../../../crds/step.ts";
import { routeOf } from "../../../runner/checks/normalise.ts";
import type { Replay } from "../../../runner/engine/replay.ts";
import type { CodeChange } from "./code-change.ts";
import { quote } from "./edit.ts";

export interface Failing extends Pick<Finding, "title" | "steps"> {
  /** Absent for a finding that cannot be replayed here. */
  replay?: Replay;
}

interface Request {
  method: string;
  path: string;
  /** It has a query or a body, which may name something that is rightly not found. */
  hasInput: boolean;
  status?: number;
}

const unknownCommand = /unknown|unrecognized|invalid choice|no such command|not a \w* ?command|usage:/i;

/** Why a finding went away with what it was about: its route, its control or its command. */
export async function removalOf(failing: Failing, code: CodeChange): Promise<string | undefined> {
  const { replay, steps } = failing;
  if (replay?.seen?.isSameFailure) return undefined;
  // A 404 that the round did not write may be a second bug, which the first one hid.
  if (replay?.obstacle && replay.seen && code.answers.hasRefusal)
    return `It takes away the route of step ${replay.step}. ${replay.obstacle}.`;
  // Where the page broke on the way, the control may well be there behind the new fault.
  if (replay?.failure?.blocked && !replay.seen?.hasHardFailure)
    return `It removes, renames or hides the control of step ${replay.step}. ${replay.failure.actual}.`;
  for (const request of requestsOf(failing)) {
    const reason = await ofRoute(request, code);
    if (reason) return reason;
  }
  const last = steps.at(-1);
  if (last && "run" in last && !last.tests) return ofCommand(last.run, replay, code);
  const control = last && "click" in last && typeof last.click === "string" ? last.click : undefined;
  return !replay && control && code.dropsWord(control) ? `It removes the control ${quote(control)}.` : undefined;
}

async function ofRoute({ method, path, hasInput, status = 0 }: Request, code: CodeChange): Promise<string | undefined> {
  const route = `${method} ${path}`;
  const isDropped = path.split("/").some((segment) => /^[a-z]/i.test(segment) && code.dropsWord(segment));
  const isRefused = status >= 400 && status !== 500;
  if (!isDropped && !isRefused) return undefined;
  const isLost = await code.losesRoute(method, path);
  if (isLost ?? (code.dropsPath(path) || (isDropped && [404, 405].includes(status))))
    return `It removes the failing route, ${route}.`;
  if (!isRefused) return undefined;
  const isShut =
    [405, 501].includes(status) ||
    code.answers.alwaysGives(status, path) ||
    ([404, 410].includes(status) && !hasInput && (await code.isFixedPath(method, path)));
  return isShut ? `It shuts the failing route: ${route} now answers ${status}.` : undefined;
}

async function ofCommand(line: string, replay: Replay | undefined, code: CodeChange): Promise<string | undefined> {
  const words = line.split(/[\s"']+/).filter(Boolean);
  const isUnknown = unknownCommand.test(replay?.seen?.output ?? "");
  const lost =
    words.find((word) => code.deletes(posix.normalize(word))) ??
    (await code.lostCommand(words)) ??
    words.slice(1).find((word) => isUnknown && code.dropsWord(word));
  return lost && `It removes the failing command: ${quote(line)} needs ${quote(lost)}.`;
}

/** The request of the failing step, and the one that the finding names, with what the replay got for them. */
function requestsOf({ title, steps, replay }: Failing): Request[] {
  const [, method, template] = /^([A-Z]+) (\/\S*) /.exec(title) ?? [];
  const step = steps[replay?.seen?.stepIndex ?? steps.length - 1];
  const asked = step && requestIn(step);
  const exchanges = (replay?.seen?.exchanges ?? []).filter(
    (exchange, index) => (index === 0 && asked) || routeOf(exchange) === `${method} ${template}`,
  );
  if (exchanges.length === 0) return [asked ?? [], method && template ? requestAt(method, template) : []].flat();
  return exchanges.map(({ method, url, body, result }) => ({
    ...requestAt(method, url, body),
    status: typeof result === "number" ? result : undefined,
  }));
}

function requestIn(step: Step): Request | undefined {
  if ("visit" in step) return requestAt("GET", step.visit);
  const request = "parallel" in step ? step.parallel[0] : "request" in step ? step : undefined;
  const line = request && parseRequestLine(request.request);
  return line && requestAt(line.method, line.path);
}

function requestAt(method: string, address: string, body = ""): Request {
  const url = URL.parse(address, "http://localhost");
  return { method, path: url?.pathname ?? address, hasInput: Boolean(url?.search) || /\w/.test(body) };
}
