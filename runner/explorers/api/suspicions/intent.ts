import { STATUS_CODES } from "node:http";
import type { Change } from "../../change.ts";
import type { Answer } from "../answer.ts";
import { leavesOf } from "../json.ts";
import { type Route, wordsOf } from "../route.ts";
import { literalsIn } from "../routes/syntax.ts";
import { asWord } from "../words.ts";

/** Each of these gives a sign that the change means what head does, in words for the report, or nothing. */
export type Sign = string | undefined;

export function addedLines({ files }: Change, { inert = false } = {}): string[] {
  return files
    .filter(({ isInert }) => isInert === inert)
    .flatMap(({ added }) => added.map(({ text }) => text.slice(0, 500)));
}

/** The first thing of a kind, such as a word for paging, that the change writes more often than it removes. */
export function writes(change: Change, kind: RegExp): Sign {
  const lines = [...addedLines(change), ...addedLines(change, { inert: true })];
  const found = new Set(lines.flatMap((line) => line.match(new RegExp(kind, "gi")) ?? []));
  const word = [...found].slice(0, 50).find((one) => change.introduces(one));
  return word && `the change adds "${word}"`;
}

export function withdrawn(change: Change, names: string[]): Sign {
  const name = names.find((one) => change.withdraws(asWord(one)));
  return name && `the change takes out "${name}"`;
}

export function toldInDocs({ files }: Change, names: string[]): Sign {
  for (const { path, added, removed } of files.filter(
    ({ isInert, path }) => isInert || /openapi|swagger/i.test(path),
  )) {
    const name = names.find((one) => [...added, ...removed].some(({ text }) => asWord(one).test(text)));
    if (name) return `the change to ${path} names "${name}"`;
  }
  return undefined;
}

/** How docs and tests would name a route. */
export const namesOf = ({ path }: Route) =>
  wordsOf(path)
    .slice(-1)
    .map((word) => `/${word}`);

/** As a number, or by its name: `http.StatusNotFound`, `HTTPStatus.NOT_FOUND`, `NotFoundException`. */
export function newStatus(change: Change, status: number): Sign {
  const words = STATUS_CODES[status]?.match(/\w+/g) ?? [];
  const names = words.length > 0 ? [words.join(""), words.join("_").toUpperCase(), `Http${status}`] : [];
  const isNew = [asWord(String(status)), ...names].some((written) => change.introduces(written));
  return isNew ? `the change adds the status ${status}` : undefined;
}

/** What the app does may now depend on a variable. */
export const newSetting = (change: Change): Sign =>
  writes(change, /process\.env\.\w+|environ\b.{0,40}|getenv\(.{0,40}/);

/** A message is often put together, so it is enough that a piece of it is new. */
export function newMessage(change: Change, { json, text }: Answer): Sign {
  const said = (
    json === undefined
      ? text
      : leavesOf(json)
          .map(({ value }) => value)
          .join("\n")
  ).slice(0, 5000);
  const pieces = addedLines(change)
    .flatMap((line) => [...literalsIn(line), ...(line.match(/(?<=["'`])[^"'`]{8,200}(?=["'`])/g) ?? [])])
    .flatMap((one) => one.split(/\$?\{[^}]*\}|%[sdvqw]/))
    .map((piece) => piece.trim());
  const piece = pieces.find((one) => one.length >= 6 && said.includes(one) && change.introduces(one));
  return piece && `the change adds "${piece}"`;
}

/** A name that only head's handler has is a new or a renamed input. */
export function newInput({ code: { head, base } }: Route, names: string[]): Sign {
  const name = names.find((one) => head && base && asWord(one).test(head) && !asWord(one).test(base));
  return name && `the change adds "${name}" to the route`;
}
