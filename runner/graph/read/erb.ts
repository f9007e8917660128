import type { Unit } from "../facts.ts";
import type { ParseFlat } from "./parser.ts";
import { Reader } from "./reader.ts";
import { rubyRules } from "./ruby.ts";
import { parse } from "./syntax.ts";

const blank = (part: string) => part.replace(/[^\n]/g, " ");

/** The Ruby in a template's tags, at its own offsets. What does not parse is passed over: the markup still counts. */
export async function readErb(source: string, parseFlat?: ParseFlat): Promise<Unit | undefined> {
  const code = source
    .split(/(<%(?![#%])[-=]*|-?%>)/)
    .map((part, index, parts) => {
      if (part.endsWith("%>")) return `;${blank(part.slice(1))}`;
      const isCode = index % 2 === 0 && parts[index - 1]?.startsWith("<%");
      // A comment ends with its tag, and not with the line.
      return isCode ? part.replace(/(?<=^|\s)#\s.*$/, blank) : blank(part);
    })
    .join("");
  const parsed = await parse("ruby", code, parseFlat);
  if (!parsed) return undefined;
  const reader = new Reader("ruby", source, rubyRules);
  reader.read(parsed.root);
  return reader.finish();
}
