import { Parser } from "htmlparser2";
import { pascalCase } from "../../../lib/text.ts";
import { memberOf, type Span, text, unknown } from "../facts.ts";
import type { Reader } from "./reader.ts";

/** A page, a template or a single-file component. */
export interface Markup {
  /** The text with all but its scripts blanked, so that offsets stay. */
  code: string;
  /** Notes what the markup itself loads, calls and submits. */
  addTo(reader: Reader): void;
}

const templateTag = /\{\{.*?\}\}|\{%.*?%\}|<%.*?%>/gs;
const inclusion =
  /(?:\{%-?\s*(?:extends|include|import|from)|<%[-=]?\s*(?:include|render)\b\(?|\{\{-?\s*template)\s*["']([^"']+)["']/g;
const blank = (part: string) => part.replace(/[^\n]/g, " ");

/** `isTemplate`: a server fills it in, so its scripts are not yet JavaScript. */
export function readMarkup(source: string, isTemplate: boolean): Markup {
  const scripts: Span[] = [];
  const tags: (Span & { name: string; attributes: Record<string, string> })[] = [];
  const parser = new Parser({
    onopentag: (name, attributes) =>
      tags.push({ name, attributes, start: parser.startIndex, end: parser.endIndex + 1 }),
    onclosetag(name) {
      const tag = tags.at(-1);
      const isCode =
        name === "script" && /^(|module|.*(java|type)script|text\/babel)$/.test(tag?.attributes.type ?? "");
      if (tag && isCode && parser.startIndex > tag.end) scripts.push({ start: tag.end, end: parser.startIndex });
    },
  });
  parser.end(source);

  const asCode = (tag: string) => (/^(\{\{|<%[=-])/.test(tag) ? `_${blank(tag.slice(1))}` : blank(tag));
  const code = scripts.map(({ start, end }, index) => {
    const script = source.slice(start, end);
    const gap = blank(source.slice(scripts[index - 1]?.end ?? 0, start - 1));
    return `${gap};${isTemplate ? script.replace(templateTag, asCode) : script}`;
  });

  function addTo(reader: Reader): void {
    for (const { 0: found, 1: name = "", index } of source.matchAll(inclusion)) {
      reader.call({ start: index, end: index + found.length }, memberOf(unknown, "render"), [text(name)]);
    }
    for (const tag of tags) {
      const { src, action, method = "GET" } = tag.attributes;
      const address = (written: string) =>
        text(
          ...written
            .split(templateTag)
            .flatMap((part) => [unknown, part])
            .slice(1),
        );
      const submit = (written: string, verb: string) => {
        const named = new Map(Object.entries({ action: address(written), method: text(verb) }));
        Object.assign(reader.call(tag, memberOf(unknown, "form"), []), { named });
      };
      // A template's helper, such as `{% static "app.js" %}`, still names the file.
      const script = tag.name === "script" && /[\w@./:-]+\.[cm]?[jt]sx?\b/.exec(src ?? "")?.[0];
      const written = /^<([\w-]+)/.exec(source.slice(tag.start, tag.end))?.[1] ?? "";
      // A framework may supply a component that is not imported.
      if (!isTemplate && /[A-Z-]/.test(written)) {
        reader.refer({ kind: "name", name: pascalCase(written), scope: reader.scope, at: tag.start });
      }
      if (script) reader.import(`script:${script}`, tag);
      if (tag.name === "form" && action) submit(action, method);
      for (const [key, value] of Object.entries(tag.attributes)) {
        if (/^hx-(get|post|put|patch|delete)$/.test(key)) submit(value, key.slice(3));
        for (const [, name = ""] of key.startsWith("on") ? value.matchAll(/(?<![.\w$])([\w$]+)\(/g) : []) {
          reader.call(tag, { kind: "name", name, scope: reader.scope, at: tag.start }, []);
        }
      }
    }
    // A component's markup may use all that its script declares.
    for (const name of isTemplate ? [] : (reader.scope.names?.keys() ?? [])) {
      reader.refer({ kind: "name", name, scope: reader.scope, at: 0 });
    }
  }
  return { code: code.join(""), addTo };
}
