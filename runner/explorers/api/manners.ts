import type { Route } from "./route.ts";

/** Its job is to fail, to wait or never to end, so nothing that it does is a fault. */
export const isLeftAlone = (route: Route) =>
  /\/(status(-?codes?)?|code|error)\/\{\w+\}$|\/(delay|sleep|wait|slow|hang|drip|timeout|long-?poll|poll|crash|boom|panic|throw|fail|error|500|debug-sentry|sse|ws|stream(-bytes)?|shutdown|quit|exit|kill)(\/\{\w+\})*\/?$/i.test(
    route.path,
  ) ||
  Object.values(route.code).some((code) =>
    /text\/event-stream|streamSSE|EventSourceResponse/.test(code.slice(0, 1500)),
  );

/** An input whose job is to choose the status or to make the reply wait. */
export const isLeftAloneInput = (name: string) =>
  /^(x-)?(delay|sleep|wait|timeout|duration|ms|latency|fail|status_?code)(_?ms|_?seconds)?$/i.test(name);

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
