import { expect, test } from "vitest";
import { createProject } from "../support/project.ts";

const configFor = (service) => ({
  services: { web: service },
  timeouts: { watch: "0", shrink: "0", explore: "5m" },
  explore: { skip: ["crawler", "api", "faults", "tests"] },
});

function edited(text, ...edits) {
  return edits.reduce((result, [before, after]) => {
    expect(result).toContain(before);
    return result.replaceAll(before, after);
  }, text);
}

const titlesOf = ({ findings }) => findings.filter(({ blocking }) => blocking).map(({ title }) => title);

const notes = `const fs = require("node:fs");
const [command, ...args] = process.argv.slice(2);
const saved = fs.existsSync("notes.json") ? JSON.parse(fs.readFileSync("notes.json", "utf8")) : [];
const refuse = (message) => { console.error(message); process.exit(2); };
if (process.argv.includes("--help")) console.log(\`Usage:
  notes add <text>
  notes list
  notes export <output>
  notes count [--unique]   Counts the lines of text on stdin\`);
else if (command === "add") {
  if (args.length !== 1) refuse("give one text");
  fs.writeFileSync("notes.json", JSON.stringify([...saved, args[0]]));
} else if (command === "list") {
  for (const note of saved) console.log(note);
} else if (command === "export") {
  if (!/^[\\w.-]+$/.test(args.at(-1) ?? "")) refuse("give a file name");
  fs.writeFileSync(args.at(-1), "# Notes\\n" + saved.join("\\n"));
} else if (command === "count") {
  const lines = fs.readFileSync(0, "utf8").match(/.+/g) ?? [];
  console.log(lines.length - (args.includes("--unique") ? lines.length - new Set(lines).size : 0));
} else refuse("unknown command");
`;

const notesProject = {
  "notes.js": notes,
  "README.md": "# notes\n\n```sh\nnpm install -g notes\nnotes add 'Buy milk'\nnotes list\nnotes export all.md\n```\n",
  "trialrun.yaml": configFor({ programs: { notes: "node notes.js" } }),
};

test("lost data, a dead option, an empty file and a crash on empty input are each one finding", async () => {
  const faulty = edited(
    notes,
    ["[...saved, args[0]]", "[args[0]]"],
    ['args.includes("--unique")', 'command.includes("--unique")'],
    ['fs.writeFileSync(args.at(-1), "# Notes\\n" + saved.join("\\n"))', 'fs.openSync(args.at(-1), "w")'],
    [" ?? [];", ";"],
  );
  const { report } = await (await createProject(notesProject, { "notes.js": faulty })).run();

  expect(titlesOf(report).sort()).toEqual([
    "A command crashes: TypeError: Cannot read properties of null (reading 'length')",
    "notes count --unique no longer has any effect",
    "notes export leaves its file missing or empty",
    "notes list no longer shows what notes add saved",
  ]);
});

test("a new format, a renamed option, a new rule and a command that never ends are no findings", async () => {
  const meant = edited(
    notes,
    ["console.log(note)", 'console.log("- " + note)'],
    ["--unique", "--distinct"],
    ["  notes list", "  notes wait\n  notes list"],
    ["} else refuse(", '} else if (command === "wait") setInterval(() => {}, 1000);\nelse refuse('],
    [
      "  if (args.length !== 1)",
      '  if (args[0] === "") throw new Error("a note cannot be blank");\n  if (args.length !== 1)',
    ],
    [
      "  fs.writeFileSync(args.at(-1)",
      '  if (args[0].endsWith(".md")) refuse("Markdown is not supported");\n  fs.writeFileSync(args.at(-1)',
    ],
  );
  const { report } = await (await createProject(notesProject, { "notes.js": meant })).run();

  expect(report).toMatchObject({ verdict: "Passed", findings: [] });
  expect(JSON.stringify(report.differences)).toContain("notes export worked before and now fails");
});

test("the options of a program that is the server are tried by starting it with them", async () => {
  const serve = `if (process.argv.includes("--help")) console.log("Usage: serve [options]\\n\\n  --cors  Allow any origin");
else require("node:http").createServer((request, response) => {
  if (process.argv.includes("--cors")) response.setHeader("access-control-allow-origin", "*");
  response.end("hello");
}).listen(process.env.PORT);
`;
  const project = await createProject(
    { "serve.js": serve, "trialrun.yaml": configFor({ start: "node serve.js", programs: { serve: "node serve.js" } }) },
    { "serve.js": edited(serve, ['process.argv.includes("--cors")', 'process.execArgv.includes("--cors")']) },
  );
  const { report } = await project.run();

  expect(titlesOf(report)).toEqual(["serve --cors no longer has any effect"]);
  expect(report.findings[0].steps[0]).toEqual({ start: "node serve.js --cors" });
});
