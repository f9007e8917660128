import { browserHelper } from "./spec-browser.ts";

/**
 * The source that gives a spec's statements the meaning that steps have in a session. It is plain JavaScript, so a
 * spec can be saved as either language, and each spec gets only the parts that it uses.
 */
export const helperSources = {
  address: String.raw`function at(address, origin = BASE_URL) {
  if (/^https?:\/\//i.test(address)) return address;
  return origin.replace(/\/$/, "") + (address.startsWith("/") ? "" : "/") + address;
}

/** The last Authorization header that the page sent, by origin. Requests send it too. */
const authorizations = new Map();`,

  variables: `const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value));`,

  request: `async function send(request, method, url, { headers = {}, json, form, multipart, body, anonymous, maxRedirects = 10 } = {}) {
  const authorization = !anonymous && authorizations.get(new URL(url).origin);
  const text = json === undefined ? body : JSON.stringify(json);
  const parts = new FormData();
  for (const [name, values] of Object.entries(multipart ?? {})) {
    for (const part of [values].flat()) {
      parts.append(name, typeof part === "string" ? part : new File([Buffer.from(part.content, part.encoding)], part.file));
    }
  }
  const response = await request.fetch(url, {
    method,
    headers: {
      ...(authorization && { authorization }),
      ...(anonymous && { cookie: "" }),
      ...(json !== undefined && { "content-type": "application/json" }),
      ...Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value])),
    },
    data: text === undefined ? undefined : Buffer.from(text),
    form,
    multipart: multipart && parts,
    maxRedirects,
    timeout: STEP_TIMEOUT,
  });
  const reply = { status: response.status(), headers: response.headers(), text: await response.text() };
  return { ...reply, summary: method + " " + url + " answers " + reply.status + ": " + reply.text.slice(0, 300) };
}`,

  subset: `/** A map may have more keys, and a list more items, but an empty list matches only an empty list. */
function isSubset(actual, expected) {
  if (typeof expected !== "object" || expected === null) return actual === expected;
  if (typeof actual !== "object" || actual === null || Array.isArray(actual) !== Array.isArray(expected)) return false;
  if (!Array.isArray(expected)) return Object.entries(expected).every(([key, value]) => isSubset(actual[key], value));
  let matched = 0;
  for (const item of actual) if (matched < expected.length && isSubset(item, expected[matched])) matched += 1;
  return matched === expected.length && (matched > 0 || actual.length === 0);
}

function expectSubset(actual, expected) {
  const message = JSON.stringify(actual).slice(0, 1000) + " should include " + JSON.stringify(expected);
  expect(isSubset(actual, expected), message).toBe(true);
}`,

  command: `/** Saved values reach the shell through its environment, so it never parses them. */
function run(command, { env, ...options } = {}) {
  const limits = { timeout: STEP_TIMEOUT, killSignal: "SIGKILL", maxBuffer: 64 * 1024 * 1024 };
  const result = spawnSync("/bin/sh", ["-c", command], {
    ...limits,
    ...options,
    encoding: "utf8",
    env: { ...process.env, ...env },
  });
  // A command need not read all of its input.
  if (result.error && result.error.code !== "EPIPE") throw result.error;
  return result;
}`,

  browser: browserHelper,
};

export type Helper = keyof typeof helperSources;
