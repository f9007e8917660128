import { Command, Option } from "commander";
import { expect, test } from "vitest";
import { looksLikeHelp, parseHelp } from "./help.ts";

/** A usage in few words: `!` marks what is required. */
function outline(text, path = []) {
  expect(looksLikeHelp(text)).toBe(true);
  const { options, operands, subcommands } = parseHelp(text, "tool", path);
  const describe = ({ name, placeholder, choices, isRequired }) =>
    `${name}${choices.length > 0 ? `=${choices.join("|")}` : placeholder ? "=" : ""}${isRequired ? "!" : ""}`;
  const commands = subcommands.map(({ name, synopsis }) => `${name} ${synopsis}`.trim());
  return [options.map(describe).join(" "), operands.map(describe).join(" "), commands.join(", ")];
}

test("commander", () => {
  const program = new Command("tool").option("-q, --quiet", "say less");
  program.command("list").alias("ls").description("show all");
  const add = program
    .command("add <text> [tags...]")
    .option("--no-color")
    .option("-n, --count <n>", "how often", "1")
    .addOption(new Option("--kind <kind>", "what it is").choices(["a", "b"]).default("a"));
  expect(outline(program.helpInformation())).toEqual(["--quiet --help", "", "list, add [options] <text> [tags...]"]);
  expect(outline(add.helpInformation(), ["add"])).toEqual(["--no-color --count= --kind=a|b --help", "text! tags", ""]);
});

test("argparse", () => {
  const root = `usage: main.py [-h] {add,list} ...

positional arguments:
  {add,list}
    add       Add a note

options:
  -h, --help  show this help message and exit`;
  const add = `usage: python -m tool add [-h] --to UNIT [--format {json,csv}] [-a | -b]
                          [-o OUTPUT]
                          file [file ...]

options:
  -h, --help
  --to UNIT
  --format {json,csv}   the format
  -a
  -b
  -o OUTPUT, --output OUTPUT
                        where to write, unless
                        --format is json`;
  expect(outline(root)).toEqual(["--help", "", "add, list"]);
  expect(outline(add, ["add"])).toEqual(["--help --to=! --format=json|csv -a -b --output=", "file!", ""]);
});

test("click, plain and in boxes", () => {
  const plain = `Usage: tool [OPTIONS] COMMAND [ARGS]...

Options:
  --shout / --no-shout  Be loud.
  --mode [fast|slow]    How.  [required]

Commands:
  sync  Fetch all.`;
  const boxed = ` Usage: tool [OPTIONS] NAME

╭─ Options ──────────────────────────────╮
│ *  --count  -c      INTEGER  How many. [required] │
│    --loud                    Shout.    │
╰────────────────────────────────────────╯`;
  expect(outline(plain)).toEqual(["--shout --mode=fast|slow!", "", "sync"]);
  expect(outline(boxed)).toEqual(["--count=! --loud", "NAME!", ""]);
});

test("yargs", () => {
  const text = `cli.js <command>

Commands:
  cli.js get <key>  Read a value
  cli.js dump       Print all

Options:
      --help   Show help                    [boolean]
  -d, --depth  How deep                      [number]
      --as     Format      [choices: "json", "yaml"]`;
  expect(outline(text)).toEqual(["--help --depth= --as=json|yaml", "", "get <key>, dump"]);
});

test("cobra and Go's flag", () => {
  const cobra = `Usage:
  tool [flags]
  tool [command]

Available Commands:
  help        Help about any command
  show        Show one

Flags:
      --config string   config file
  -v, --verbose         say more`;
  const flag =
    "Usage of /tmp/tool:\n  -n int\n    \thow many (default 3)\n  -r\treverse\n  -sort string\n    \torder: name or size";
  expect(outline(cobra)).toEqual(["--config= --verbose", "", "show"]);
  expect(outline(flag)).toEqual(["-n= -r -sort=name|size", "", ""]);
});

test("a synopsis may start with a pipe, and may be alone in showing an option's value", () => {
  const text = "Usage:  cat data.json | tool [-f <input_files>] [QUERY]\n\n  -f   load these";
  expect(outline(text)).toEqual(["-f=", "QUERY", ""]);
});

test.each([
  ["-f FILE [FILE ...]  read", { isList: true }],
  ["--tag <tags...>  labels", { isList: true }],
  ["--tag  Labels  [array]", { isList: true }],
  ["--width=N  columns, and so on...", { isList: false, isJoined: true }],
])("%s says how its values are written", (line, form) => {
  expect(parseHelp(`Options:\n  ${line}`, "tool", []).options).toMatchObject([form]);
});

test("help that someone wrote", () => {
  const several = `tool - keeps notes

Usage:
  tool add <text> [--tag NAME]   Adds a note
  tool list [--all]

Examples:
  tool milk`;
  const single = "Usage: node tool.js [--width=N] [--style plain|box] <file>\n  --trim Drop the spaces";
  expect(outline(several)).toEqual(["", "", "add <text> [--tag NAME], list [--all]"]);
  expect(outline(single)).toEqual(["--trim --width= --style=plain|box", "file!", ""]);
  expect(looksLikeHelp("tool: cannot open --help")).toBe(false);
});
