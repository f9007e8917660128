import { posix } from "node:path";
import type { Language } from "../facts.ts";
import type { Grammar } from "./parser.ts";

export interface Dialect {
  grammar: Grammar;
  language: Language;
  markup?: "template" | "component";
  hasRuby?: boolean;
}

const dialects: [RegExp, Dialect][] = [
  [/^\.[cm]?ts$/, { grammar: "typescript", language: "javascript" }],
  [/^\.tsx$/, { grammar: "tsx", language: "javascript" }],
  [/^\.([cm]?js|jsx)$/, { grammar: "javascript", language: "javascript" }],
  [/^\.(vue|svelte)$/, { grammar: "typescript", language: "javascript", markup: "component" }],
  [
    /^\.(html?|ejs|hbs|njk|jinja2?|j2|tmpl|gohtml)$/,
    { grammar: "javascript", language: "javascript", markup: "template" },
  ],
  [/^\.erb$/, { grammar: "javascript", language: "javascript", markup: "template", hasRuby: true }],
  [/^\.py$/, { grammar: "python", language: "python" }],
  [/^\.go$/, { grammar: "go", language: "go" }],
  [/^\.java$/, { grammar: "java", language: "java" }],
  [/^(\.(rb|rake|ru)|Rakefile)$/, { grammar: "ruby", language: "ruby" }],
];

export const dialectOf = (path: string): Dialect | undefined =>
  dialects.find(([extension]) => extension.test(posix.extname(path) || posix.basename(path)))?.[1];
