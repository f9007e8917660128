import { expect, test } from "vitest";
import { shellLine } from "./command.ts";
import { commandsInLine, documentedCommands } from "./examples.ts";
import { Samples } from "./samples.ts";

const program = { name: "my-tool", launcher: "node bin/cli.js" };

function commandsOf(readme, files = {}, hasServer = false) {
  const texts = new Map(Object.entries({ "README.md": readme, ...files }));
  const samples = new Samples({ base: texts, head: texts }, texts.keys());
  return documentedCommands(texts, { program, samples, hasServer }).flat();
}
const fenced = (...lines) => ["```sh", ...lines, "```"].join("\n");
const linesOf = (commands) => commands.map((command) => shellLine({ launcher: "T" }, command));

test.each([
  "my-tool a",
  "./my-tool a # a comment",
  "npx -y my-tool@latest a",
  "node ./bin/cli.js a",
  "DEBUG=1 python3 -m my_tool a",
  "uv run my-tool a | jq .",
  "go run . a",
  "go run ./cmd/my-tool a",
  "cd somewhere && my-tool a",
])("%s calls the program", (line) => {
  expect(commandsInLine(line, program)).toEqual([{ args: ["a"] }]);
});

test.each([
  "npm install -g my-tool",
  "pip install my-tool",
  "my-tool [options] <file>",
  "my-tool $(whoami)",
  "my-tool 'open",
  "other my-tool",
  "other | my-tool",
  "my-tool (1.0) 553.4",
])("%s is left out", (line) => {
  expect(commandsInLine(line, program)).toEqual([]);
});

test("pipes and redirections become input and files", () => {
  expect(commandsInLine(`printf 'a\\nb' | my-tool sort | my-tool "x y" > out.txt`, program)).toEqual([
    { args: ["sort"], stdin: "a\nb", into: "piped.txt" },
    { args: ["x y"], from: "piped.txt", into: "out.txt" },
  ]);
});

test("prompts, continued lines, indented blocks and code spans are read, and output is not", () => {
  const readme = `${fenced("$ my-tool a \\", "    --b", "my-tool 1.0.0")}\n\n    my-tool c\n\nRun \`my-tool d\` next.`;
  expect(linesOf(commandsOf(readme))).toEqual(["T a --b", "T c", "T d"]);
});

test("a file is the repository's, or as shown, or made up, and an output is left to the program", () => {
  const readme = [
    "Given `rules.json`:\n\n```json\n{}\n```",
    fenced(
      "$ cat a.txt",
      "one",
      "$ my-tool a.txt --rules rules.json data/*.csv people.csv -o b.txt",
      "$ my-tool b.txt",
    ),
  ].join("\n\n");
  const [first, second] = commandsOf(readme, { "data/own.csv": "x,y\n" });
  expect(first.args).toContain("data/own.csv");
  expect(first.files).toEqual({ "a.txt": "one\n", "rules.json": "{}\n", "people.csv": "x,y\n" });
  expect(second).toEqual({ args: ["b.txt"] });
});

test("hosts become example.com or the app, and nothing destructive or outside the project is passed", () => {
  const readme = fenced(
    "my-tool https://api.other.test/a other.com http://localhost:8080/b",
    "my-tool run 'rm -rf build'",
    "my-tool run -- rm -rf build",
    "my-tool ~/notes",
    "my-tool --out=/etc/x",
    "my-tool ../x",
    "my-tool 192.0.2.1",
    "my-tool redis://cache",
    "my-tool self-update",
    "my-tool rm 1",
  );
  expect(linesOf(commandsOf(readme, {}, true))).toEqual([
    'T https://example.com/a example.com http://localhost:"$PORT"/b',
    "T rm 1",
  ]);
});
