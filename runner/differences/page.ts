import { oneLine } from "../../lib/text.ts";
import { compareFields, type Field, type FieldChange, linesOf, textFields } from "./fields.ts";
import { type Detail, mapSamples, mapSides, type Samples, type StepSample } from "./pass.ts";
import { describeShown, describeValue } from "./wording.ts";

type Page = NonNullable<StepSample["page"]>;

/** These only hold text, which is compared as text. */
const textRole =
  /^(blockquote|caption|cell|code|definition|deletion|emphasis|generic|gridcell|insertion|list|listitem|mark|paragraph|row|rowgroup|strong|subscript|superscript|term|text|time)$/;
const nodePattern = /^\s*- '?(\/?[a-z]+)(.*)$/;

const textOf = ({ url, text }: Page): Field[] => [
  ["the address", url.replace(/^https?:\/\/localhost(:\d+)?/, "")],
  ...textFields("text", text),
];

/** A line for each control, heading and landmark. Nesting is left out, since a new wrapper would move all below it. */
function structureOf({ structure }: Page): Field[] {
  const nodes: Field[] = [];
  for (const line of structure.split("\n", 20_000)) {
    const [, role, rest = ""] = nodePattern.exec(line.slice(0, 2000)) ?? [];
    if (!role || textRole.test(role)) continue;
    const details = rest.replace(/ \[(active|(ref|cursor)=\w+)\]|'?:?$/g, "");
    const last = nodes.at(-1);
    // A property, such as a link's /url, belongs to the node above it.
    if (role.startsWith("/") && last) last[1] += ` (${role.slice(1)}${details})`;
    else nodes.push(["structure", `${role}${details}`]);
  }
  return nodes;
}

export function comparePages(samples: Samples<Page>): { text: Detail[]; structure: Detail[] } {
  const text = compareFields(mapSamples(samples, textOf));
  // On another page all of the structure differs, and the address has said so.
  const isElsewhere = text.some(({ name }) => name !== "text");
  const structure = isElsewhere ? [] : compareFields(mapSamples(samples, structureOf));
  return {
    text: text.map((change) => (change.name === "text" ? describeShown(change, "shows") : describeValue(change))),
    structure: structure.filter((change) => !repeatsText(change, text)).map((one) => describeShown(one, "has", "")),
  };
}

function repeatsText(change: FieldChange, text: FieldChange[]): boolean {
  if (change.isReordered) return text.length > 0;
  const { base, head } = mapSides({ base: change.base, head: change.head }, (node) => node && splitName(node));
  if (base && head && base.rest !== head.rest) return false;
  const shows = (line: string | undefined, name: string) => name !== "" && lettersOf(line ?? "").includes(name);
  return (
    (!base || text.some((line) => shows(line.base, base.name))) &&
    (!head || text.some((line) => shows(line.head, head.name)))
  );
}

/** A node's quoted name or else its content, and all that is left. */
function splitName(node: string): { name: string; rest: string } {
  const [name = ""] = /(?<=^\w+ )"(?:\\.|[^"\\])*"/.exec(node) ?? /(?<=^\w+): .*/.exec(node) ?? [];
  return { name: lettersOf(name), rest: node.replace(name, "") };
}

/** Style sheets change case and spacing between a name and the text that shows it. */
const lettersOf = (text: string) =>
  oneLine(text)
    .toLowerCase()
    .replace(/[\s"\\:]/g, "");

/** How many lines show a value that is fixed for a side, such as a build id. Their pixels differ, and mean nothing. */
export function linesFixedPerSide(samples: Samples<Page>): number {
  if (samples.base.length < 2 || samples.head.length < 2) return 0;
  const lines = mapSamples(samples, ({ text, structure }) => [
    ...linesOf(text),
    ...(structure.match(/- (textbox|combobox|searchbox).*/g) ?? []),
  ]);
  const { base, head } = mapSamples(lines, (all) => new Set(all.join(" ").split(/\s+/)));
  const isFixed = (word: string) => head.every((words) => words.has(word)) && !base.some((words) => words.has(word));
  return lines.head[0]?.filter((line) => line.split(/\s+/).some(isFixed)).length ?? 0;
}
