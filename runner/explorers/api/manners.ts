import type { Route } from "./route.ts";

/** Neither has a 5xx or a long wait in it, though some are no status or no length at all. The first is valid. */
const harmlessStatuses = [200, 404, 1024, "text", 0, -1, 99, 204, 1.5, 999_999];
const harmlessWaits = [0, -1, "text", 0.01];

const choosesStatus = /\/(status(-?codes?)?|code|error)\/\{(\w*codes?|status\w*|id\d*|n|num\w*|rest)\}$/i;
const choosesWait = /\/(delay|sleep|wait|slow|drip|timeout|stream(-bytes)?)(\/\{\w+\})*\/?$/i;
const failsOrNeverEnds =
  /\/(hang|long-?poll|poll|crash|boom|panic|throw|fail|error|500|unstable|flaky|chaos|debug-sentry|sse|ws|shutdown|quit|exit|kill)(\/\{\w+\})*\/?$/i;

const streamsEvents = ({ code }: Route) =>
  Object.values(code).some((text) => /text\/event-stream|streamSSE|EventSourceResponse/.test(text.slice(0, 1500)));

/** Its job is to fail, to wait or never to end, so the usual probes would blame it for doing as it is asked. */
export const isLeftAlone = (route: Route) => isNamedForTrouble(route.path) || streamsEvents(route);

export const isNamedForTrouble = (template: string): boolean =>
  [choosesStatus, choosesWait, failsOrNeverEnds].some((job) => job.test(template));

/** For such a route that can be asked not to: what may go in its path. */
export function harmlessParams(route: Route): unknown[] | undefined {
  if (choosesStatus.test(route.path)) return harmlessStatuses;
  return choosesWait.test(route.path) && !streamsEvents(route) ? harmlessWaits : undefined;
}

/** For an input whose job is to choose the status or to make the reply wait: all that it may be given. */
export function harmlessValues({ code }: Route, name: string): unknown[] | undefined {
  const isWait = /^(x-)?(delay|sleep|wait|timeout|duration|ms|latency)(_?ms|_?seconds)?$/i.test(name);
  const isStatus = /^(x-)?status[_-]?code$/i.test(name);
  if (!isWait && !isStatus) return /^(x-)?fail(ure)?(_?rate)?$/i.test(name) ? [] : undefined;
  // Only base can show that a value is refused or served as usual.
  if (code.base === undefined) return [];
  return isWait ? harmlessWaits : harmlessStatuses;
}

/** It ends the session, or takes away what other routes need. */
export function isDestructive({ method, path, code }: Route): boolean {
  if (
    /\b(log-?out|sign-?out|logoff|revoke|deactivate|reset|restart|purge|wipe|flush|clear|refresh|rotate)\b|\w-password|\/password/i.test(
      path,
    )
  )
    return true;
  if (method === "GET" || method === "POST") return false;
  const mayBeOurUser =
    /\/(users|accounts|sessions|tokens)\/\{\w+\}\/?$/.test(path) &&
    /auth|current_?user|session|token/i.test(code.head ?? "");
  return (
    /\/(me|account|user|sessions?|tokens?)\/?$/.test(path) ||
    (method === "DELETE" && (mayBeOurUser || !path.includes("{")))
  );
}

export const isLogin = ({ method, path }: Route) =>
  method === "POST" && /(log-?in|sign-?in|sessions?|tokens?|auth|authenticate|jwt\/create)\/?$/i.test(path);

export const isSignUp = ({ method, path }: Route) =>
  method === "POST" && /(register|registration|sign-?up|join|users|accounts)\/?$/i.test(path);

/** Its cookie would put another user in the place of ours. */
export const opensSession = ({ method, path }: Route) =>
  method === "POST" && /(log-?in|sign-?(in|up)|register)\/?$/i.test(path);
