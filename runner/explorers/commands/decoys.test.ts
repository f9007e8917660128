import { execa } from "execa";
import { expect, test } from "vitest";
import { shellLine } from "./command.ts";
import { commandLines, loaded, references } from "./decoys.ts";

const payloads = { words: ["$KEY"], lines: ['echo "$KEY"'] };

test("every payload reaches the program as it is", async () => {
  const args = [...references("MY_KEY", ".secret"), ...commandLines("MY_KEY", ".secret")];
  const { stdout } = await execa("sh", ["-c", shellLine({ launcher: "printf '%s\\n'" }, { args })]);
  expect(stdout.split("\n")).toEqual(args);
});

test.each([
  [{ args: ["run", "ls -l"] }, { args: ["run", 'echo "$KEY"'] }],
  [{ args: ["run", "--", "ls", "-l"] }, { args: ["run", "--", "echo", '"$KEY"'] }],
  [{ args: ["run", "Buy milk", "--now"] }, { args: ["run", "Buy milk $KEY", "--now"] }],
  [
    { args: [], stdin: '{"command": "ls", "tool": "Bash"}' },
    { args: [], stdin: '{"command": "echo \\"$KEY\\"", "tool": "Bash"}' },
  ],
])("a payload goes where the command has a command line, or else its text", (command, expected) => {
  expect(loaded(command, ["run"], payloads)).toEqual([expected]);
});
