import { expect, test } from "vitest";
import { conventionsIn } from "./conventions.ts";
import { ownSentences } from "./own-words.ts";
import { stanceOf } from "./replies.ts";
import { scopeOf } from "./scope.ts";

const learned = (body: string) => conventionsIn(ownSentences(body)).map(({ text }) => text);
const rule = "Never use `eval` on input.";

test.for([
  "We always validate request bodies with zod.",
  "Never call `process.exit` from a handler, because it drops open requests.",
  "Use `fetchJson` instead of `fetch`.",
  "Use logger.info instead of console.log",
  "Don't use console.log, use the logger.",
  "In this repo we keep SQL out of controllers.",
  "In this codebase, money is an integer of cents.",
  "We don't use default exports.",
  "We never use `console.log` here.",
  "In handlers, we prefer early returns.",
  "All routes must validate their input.",
  "Handlers must never call `process.exit`.",
  "Don't use `debugger` in production code.",
  "Please don't use `console.log`. We always use `logger` in this repo.",
  "Prices are always stored in cents.",
  "Timestamps should always be stored in UTC.",
  "Our convention is one class to a file.",
  "Don't import the database in src/views/.",
  "No `console.log` in `src/api/`, please.",
  "`moment` is banned in this project.",
])("%j is a convention", (body) => {
  expect(learned(body)).toEqual([body]);
});

test.for([
  "Please rename this to `total`.",
  "Use `map` instead of `forEach` here.",
  "Should we always validate the body?",
  "I think we should never use `any`.",
  "We never use this.",
  "In general I avoid `reduce`.",
  "`console.log` is fine in this case.",
  "Don't flag this.",
  "Cache it, so that we never call the API twice.",
  "If we always use the default, the flag can go.",
  "This will never return.",
  "Never mind, I misread.",
  "We don't use `moment` yet.",
  "We always write a title for pull requests.",
  "All of these tests should be moved.",
  "Thanks, looks good to me!",
  `We never use ${"long ".repeat(200)}names.`,
])("%j is not", (body) => {
  expect(learned(body)).toEqual([]);
});

test.for([
  [
    "Nice work! Nit: we **never** use `var`. Use `const` instead.\r\nThanks",
    "we never use `var`. Use `const` instead.",
  ],
  ["@ada We don’t use `moment`, can you switch to `Intl`?", "We don't use `moment`."],
  ["Two things:\n- rename it\n- Never use `<img>` without `alt`", "Never use `<img>` without `alt`"],
  [
    "Always use [the helper](https://example.com/a) for dates, e.g. `day(x)`.",
    "Always use the helper for dates, e.g. `day(x)`.",
  ],
  [`> Why?\n\n\`\`\`js\nrun()\n\`\`\`\n${rule}`, rule],
])("%j teaches %j", ([body, text]) => {
  expect(learned(body)).toEqual([text]);
});

test.for([
  "Please don't flag missing comments.",
  "We don't care about line length.",
  "`console.log` is fine in scripts/.",
])("%j quiets notes", (text) => {
  expect(conventionsIn([text])).toEqual([{ text, quiets: true }]);
});

test.for([
  `> ${rule}\n\nNo.`,
  `> Somebody said\n${rule}`,
  `- > ${rule}`,
  `<blockquote>\n\n${rule}\n\n</blockquote>`,
  `\`\`\`suggestion\n${rule}\n\`\`\``,
  `\`\`\`\`md\n\`\`\`\n${rule}\n\`\`\`\n\`\`\`\``,
  `~~~\n${rule}`,
  `Look:\n\n    ${rule}`,
  `Fine <!--\n\n${rule}\n\n-->`,
  `Fine\n<!-- ${rule}`,
  `<details><summary>Log</summary>\n\n${rule}\n\n</details>`,
  `~~${rule}~~`,
  `[//]: # (${rule})`,
  `They wrote "Stop. ${rule} Ever." and left.`,
  `Yes\n\nOn Monday, 5 January 2026, Ada wrote:\n\n${rule}`,
])("%j has no words of its author's to learn from", (body) => {
  expect(learned(body)).toEqual([]);
});

test.for([
  ["Never use `fs` in src/views/.", ["src/views/**"]],
  ["In `src/api` and `lib/db`, always use `sql`.", ["src/api/**", "lib/db/**"]],
  ["Never use `any` in `*.ts` files.", ["**/*.ts"]],
  ["We don't use `fetch` in the components folder.", ["**/components/**"]],
  ["Never use `fs` in `server.js`.", ["**/server.js"]],
  ["We never use `fs` in this folder.", ["app/\\[id\\]/**"]],
  ["We don't use sleeps in tests.", expect.arrayContaining(["**/*.test.*"])],
  ["We do not use `fs` in src/views/.", ["src/views/**"]],
  ["Never store tokens in `src/client/`.", ["src/client/**"]],
  ["`console.log` is fine in scripts/.", ["**/scripts/**"]],
  ["Never use `console.log`, though it is fine in scripts/.", undefined],
  ["Always put helpers in `src/lib/`.", undefined],
  ["Always use the helper in `lib/money.ts`.", undefined],
  ["Never use `console.log` except in scripts/.", undefined],
  ["Never use `any` in input/output types.", undefined],
  ["Never use `require` in Node.js.", undefined],
  ["Never use a loop in `array.map`.", undefined],
] as const)("%j holds for %j", ([sentence, paths]) => {
  expect(scopeOf(sentence, "app/[id]/page.tsx")).toEqual(paths);
});

test.for([
  ["This is intended.", "rejects"],
  ["No, that's on purpose: the script has no logger", "rejects"],
  ["False positive", "rejects"],
  ["Not an issue here.", "rejects"],
  ["won't fix", "rejects"],
  ["Good catch, thanks!", "agrees"],
  ["Fixed in 1a2b3c4", "agrees"],
  ["This is not intended.", undefined],
  ["That wasn't intentional, will fix", "agrees"],
  ["@ada is this intended?", undefined],
  ["If this is intended, add a comment.", undefined],
  ["It is fine for now, but we should change it before the release.", undefined],
  ["The intended behaviour is to throw, so the note is right.", undefined],
  ["> This is intended\n\nWho said so?", undefined],
] as const)("the reply %j %s", ([body, stance]) => {
  expect(stanceOf(ownSentences(body))).toBe(stance);
});
