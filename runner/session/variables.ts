import { isMap } from "../../crds/lenient-read.ts";
import type { Step } from "../../crds/step.ts";
import { variablePattern } from "../../crds/variables.ts";
import { asText, parseJson, valueAt } from "../../lib/json.ts";
import type { Mail } from "../gateway/protocol.ts";
import type { Performed, Reply } from "./observation.ts";

export type Variables = Map<string, unknown>;

function fill(text: string, variables: Variables, write: (value: string, at: number, name: string) => string): string {
  return text.replace(variablePattern, (whole, escaped: string, name: string, at: number) => {
    if (escaped) return whole.slice(1);
    return variables.has(name) ? write(asText(variables.get(name)), at, name) : whole;
  });
}

/** Fills in everything but a command, which `fillCommand` handles. */
export function resolveStep(step: Step, variables: Variables): Step {
  const resolve = (value: unknown, keepsType: boolean): unknown => {
    if (Array.isArray(value)) return value.map((item) => resolve(item, keepsType));
    if (isMap(value)) {
      return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [key, resolve(item, keepsType || key === "json")]),
      );
    }
    if (typeof value !== "string") return value;
    const alone = /^\$\{(\w+)\}$/.exec(value)?.[1];
    return keepsType && alone && variables.has(alone) ? variables.get(alone) : fill(value, variables, (text) => text);
  };
  // A variable that starts the address is a whole link, such as a Location header. Anywhere else it is one value.
  const address = (text: string) =>
    fill(text, variables, (value, at) => (/^(\w+ +)?$/.test(text.slice(0, at)) ? value : encodeURIComponent(value)));
  return {
    ...(resolve(step, false) as Step),
    ...("visit" in step && { visit: address(step.visit) }),
    ...("request" in step && { request: address(step.request) }),
    ...("run" in step && { run: step.run }),
    ...("start" in step && { start: step.start }),
  };
}

/** Values come from the app, so they reach the shell through the environment and are never parsed by it. */
export function fillCommand(command: string, variables: Variables): { command: string; env: Record<string, string> } {
  const env: Record<string, string> = {};
  const filled = fill(command, variables, (value, at, name) => {
    env[`TRIALRUN_VALUE_${name}`] = value.replaceAll("\0", "").slice(0, 100_000);
    const reference = `\${TRIALRUN_VALUE_${name}}`;
    const quote = openQuote(command.slice(0, at));
    return quote === '"' ? reference : `${quote}"${reference}"${quote}`;
  });
  return { command: filled, env };
}

function openQuote(shell: string): string {
  return /["']/.exec(shell.replace(/\\.|'[^']*'|"(?:\\.|[^"\\])*"|(["']).*/gs, "$1"))?.[0] ?? "";
}

/** The value that a `save:` entry names, such as `json.items[0].id`. */
export function savedValue(
  source: string,
  { reply, command, mail }: { reply?: Reply } & Pick<Performed, "command" | "mail">,
): unknown {
  if (mail) return valueAt({ ...mail.message, link: mail.link, code: codeIn(mail.message) }, source);
  if (source.startsWith("headers.")) return reply?.headers[source.slice("headers.".length).toLowerCase()];
  if (source === "status") return reply?.status;
  const text = reply?.text ?? command?.stdout;
  return source.startsWith("json") ? valueAt(parseJson(text ?? ""), source.slice("json".length)) : text?.trim();
}

/** A one-time code: the longest number of 4 to 8 digits that stands alone, so that a year in the footer loses. */
function codeIn({ subject = "", text = "" }: Partial<Mail> = {}): string | undefined {
  const numbers = `${subject} ${text}`.replace(/https?:\S+/g, "").match(/\b\d{4,8}\b/g) ?? [];
  return numbers.toSorted((a, b) => b.length - a.length)[0];
}
