import { Parser } from "htmlparser2";
import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { expect, test } from "vitest";
import { oneLine, printable, withoutCiCommands } from "../../lib/text.ts";
import { html } from "../../report/html/markup.ts";
import { code, codeBlock, prose } from "../../report/markdown/markup.ts";
import { fc } from "../support/properties.ts";
import { hostileText, textOf } from "../support/texts.ts";

/** The elements and the text that an HTML parser finds. */
function parsed(markup: string) {
  const found = { tags: [], text: "", title: undefined };
  new Parser({
    onopentag(name, { title }) {
      found.tags.push(name);
      found.title ??= title;
    },
    oncomment: () => found.tags.push("comment"),
    ontext(text) {
      found.text += text;
    },
  }).end(markup);
  return found;
}

const rendered = (markdown: string) =>
  parsed(micromark(markdown, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] }));

const someText = hostileText.filter((text) => oneLine(text) !== "");

test("prose renders as its own text, in one paragraph with no other element", () => {
  fc.assert(
    fc.property(someText, (text) => {
      const { tags, text: shown } = rendered(prose(text));
      expect([tags, shown.replaceAll("\u2060", "")]).toEqual([["p"], oneLine(text).replaceAll("\u2060", "")]);
    }),
    { examples: [["_www.a.example"]] },
  );
});

test("inline code and a code block hold all of their text, and nothing after them", () => {
  fc.assert(
    fc.property(someText, (text) => {
      expect(rendered(`a ${code(text)} *b*`)).toEqual({ tags: ["p", "code", "em"], text: `a ${oneLine(text)} b` });
      expect(rendered(`${codeBlock(text)}\n*b*`)).toEqual({
        tags: ["pre", "code", "p", "em"],
        text: `${printable(text).trimEnd()}\n\nb`,
      });
    }),
  );
});

test("text stays text in an element and in an attribute", () => {
  fc.assert(
    fc.property(hostileText, (text) => {
      const shown = printable(text);
      expect(parsed(String(html`<p title="${text}">${[text]}</p>`))).toEqual({
        tags: ["p"],
        text: shown,
        title: shown,
      });
    }),
  );
});

test("printable text has no control character but tabs and newlines, and is printable already", () => {
  fc.assert(
    fc.property(hostileText, (text) => {
      const codes = [...printable(text)].map((character) => character.codePointAt(0));
      const isControl = (at) => (at < 32 && at !== 9 && at !== 10) || (at >= 127 && at < 160) || at === 0x202e;
      expect(codes.filter(isControl)).toEqual([]);
      expect(printable(printable(text))).toBe(printable(text));
    }),
  );
});

test("no line is a command to a CI runner, and only spaces were added", () => {
  fc.assert(
    fc.property(textOf([..."#:[ \n\t", "::", "##", "vso"]), (text) => {
      const output = withoutCiCommands(printable(text));
      for (const line of output.split("\n")) expect(line.trimStart()).not.toMatch(/^::|##(vso)?\[/);
      expect(output.replaceAll(" ", "")).toBe(printable(text).replaceAll(" ", ""));
    }),
  );
});
