import { shorten } from "../lib/text.ts";
import type { Effect, FilePart, PageExpectation, RequestStep, Step, Target } from "./step.ts";

const quote = (value: unknown) => JSON.stringify(value);

/** A file is told by its name, since its content may be long or binary. */
function withoutContent(multipart: NonNullable<RequestStep["multipart"]>): Record<string, string> {
  const describe = (part: string | FilePart) => (typeof part === "string" ? part : `the file '${part.file}'`);
  return Object.fromEntries(
    Object.entries(multipart).map(([name, parts]) => [name, [parts].flat().map(describe).join(", ")]),
  );
}

const effectTexts: Record<Effect, string> = {
  elements: "changed the page",
  fields: "changed what a field holds",
  canvas: "changed a drawing",
  storage: "stored something in the browser",
  clipboard: "copied something",
  print: "printed the page",
  media: "started or stopped a sound or a video",
  dialog: "opened a dialog",
};

export function describeTarget(target: Target): string {
  if (typeof target === "string") return quote(target);
  if ("role" in target)
    return target.name === undefined ? `the ${target.role}` : `${target.role} ${quote(target.name)}`;
  return "testId" in target ? `test id ${quote(target.testId)}` : `selector ${quote(target.css)}`;
}

export function describePageExpectation({ text, noText, value, url, download, effect }: PageExpectation): string {
  return [
    text !== undefined && `the page shows ${quote(text)}`,
    noText !== undefined && `the page does not show ${quote(noText)}`,
    value !== undefined && `the fields hold ${quote(value)}`,
    url !== undefined && `the address contains ${quote(url)}`,
    download !== undefined && `the browser has downloaded ${quote(download)}`,
    effect !== undefined && `the last action ${effectTexts[effect]}`,
  ]
    .filter(Boolean)
    .join(" and ");
}

/** A step as an instruction to a person. The result holds text from the branch, so escape it. */
export function describeStep(step: Step): string {
  if ("visit" in step) return `Open ${step.visit}`;
  if ("click" in step) return `Click ${describeTarget(step.click)}`;
  if ("doubleClick" in step) return `Double-click ${describeTarget(step.doubleClick)}`;
  if ("hover" in step) return `Point at ${describeTarget(step.hover)}`;
  if ("drag" in step) return `Drag ${describeTarget(step.drag)} to ${describeTarget(step.to)}`;
  if ("fill" in step) return `Fill ${describeTarget(step.fill)} with ${quote(step.value)}`;
  if ("select" in step) return `Choose ${quote(step.value)} in ${describeTarget(step.select)}`;
  if ("check" in step) return `Tick ${describeTarget(step.check)}`;
  if ("uncheck" in step) return `Untick ${describeTarget(step.uncheck)}`;
  if ("press" in step) return `Press ${step.press}`;
  if ("upload" in step) return `Upload ${quote(step.file)} to ${describeTarget(step.upload)}`;
  if ("run" in step) return `Run ${step.run}${step.stdin ? ` with the input ${quote(shorten(step.stdin, 2000))}` : ""}`;
  if ("start" in step) return `Start the server with ${step.start}`;
  if ("wait" in step) return `Wait ${step.wait}`;
  if ("upgrade" in step) return "Upgrade from base, on which the steps so far ran, and keep its data";
  if ("mail" in step) {
    const link = step.follow ? `, and follow its link${step.follow === true ? "" : ` ${quote(step.follow)}`}` : "";
    return `Open the mail to ${step.mail}${step.subject ? ` about ${quote(step.subject)}` : ""}${link}`;
  }
  if ("parallel" in step) {
    const requests = [...new Set(step.parallel.map((request) => describeStep(request).replace(/^Send /, "")))];
    return `Send ${step.parallel.length} requests at once: ${requests.join("; ")}`;
  }
  if ("request" in step) {
    const payload =
      "json" in step ? step.json : (step.form ?? step.body ?? (step.multipart && withoutContent(step.multipart)));
    const sender = step.anonymous ? ", not logged in" : "";
    return `Send ${step.request}${payload === undefined ? "" : ` with ${quote(payload)}`}${sender}`;
  }
  return `Check that ${describePageExpectation(step.expect)}`;
}
