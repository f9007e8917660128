import { Parser } from "htmlparser2";
import { truncate } from "../../lib/text.ts";
import type { Mail } from "./protocol.ts";

const maxTextLength = 20_000;
const maxLinks = 30;
const maxUrlLength = 4000;

const unseen = ["style", "script", "title"];
const inline = ["a", "b", "em", "font", "i", "span", "strong", "u"];

/** What a person would read and could click. A message often says the same twice, as HTML and as text. */
export function readMailBody(plain: string, html: string): Pick<Mail, "text" | "links"> {
  const page = readHtml(html);
  const text = [page.text, plain.trim()].filter(Boolean).join("\n");
  const written = [...text.matchAll(/https?:\/\/[^\s<>"]*[^\s<>".,;:!?)\]]/g)].map(([url]) => ({ url, label: "" }));
  const links = [...page.links, ...written]
    .filter(({ url }) => /^https?:\/\//i.test(url) && url.length <= maxUrlLength)
    .slice(0, maxLinks)
    .map(({ url, label }) => ({ url, label: truncate(label.trim(), 200) }));
  return { text: truncate(text, maxTextLength), links };
}

function readHtml(html: string): Pick<Mail, "text" | "links"> {
  const links: Mail["links"] = [];
  let [text, isUnseen, isInLink] = ["", false, false];
  const add = (piece: string) => {
    text += piece;
    const link = isInLink && links.at(-1);
    if (link) link.label += piece;
  };
  const pass = (name: string, opens: boolean) => {
    if (unseen.includes(name)) isUnseen = opens;
    if (name === "a") isInLink = opens;
    if (!inline.includes(name)) add(" ");
  };
  new Parser({
    onopentag(name, { href = "" }) {
      if (name === "a") links.push({ url: href.trim(), label: "" });
      pass(name, true);
    },
    onclosetag: (name) => pass(name, false),
    ontext: (piece) => isUnseen || add(piece),
  }).end(html);
  return { text: text.replace(/\s+/g, " ").trim(), links };
}
