import type { Recall } from "../../crds/memory.ts";
import type { Origin, Rule } from "../../crds/rule.ts";
import { oneLine } from "../../lib/text.ts";
import { loginId, setupId } from "../../operator/memory/lessons.ts";

const idWidth = 10;

function entry(
  id: string,
  text: string,
  details: (string | false | undefined)[],
  { label, by, url }: Origin,
): string[] {
  const from = `from ${label}${by ? `, by ${by}` : ""}${url ? `: ${url}` : ""}`;
  return [
    `  ${oneLine(id).padEnd(idWidth)}  ${oneLine(text)}`,
    `  ${" ".repeat(idWidth)}  ${oneLine([...details.filter(Boolean), from].join("; "))}`,
  ];
}

export const ruleLines = ({ id, text, paths, forbid, quiets, origin }: Rule): string[] =>
  entry(
    id,
    text,
    [paths && `in ${paths.join(", ")}`, forbid && `forbids ${forbid.join(", ")}`, quiets && "quiets notes"],
    origin,
  );

export function listing({ rules, dismissed, guards, logins, setup }: Recall): string[] {
  const sections = {
    Rules: rules.flatMap(ruleLines),
    Dismissed: dismissed.flatMap(({ id, subject, text, file, reason, origin }) =>
      entry(id, text, [`a ${subject}${file ? ` in ${file}` : ""}`, `"${reason}"`], origin),
    ),
    "Guards, from merged fixes": guards.flatMap(({ id, title, files, origin }) =>
      entry(id, title, [`replayed for ${files.join(", ")}`], origin),
    ),
    "Worked out by an agent": [
      ...logins.flatMap(({ name, origin }) => entry(loginId(name), "A login", [], origin)),
      ...(setup ? entry(setupId, "How to start the app", [], setup.origin) : []),
    ],
  };
  return Object.entries(sections)
    .flatMap(([title, lines]) => (lines.length > 0 ? ["", title, ...lines] : []))
    .slice(1);
}
