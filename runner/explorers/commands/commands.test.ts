import { describe, expect, test } from "vitest";
import { probe } from "./test-support.ts";

const script = (help, body) => ({
  tool: `refuse() { echo "$1" >&2; exit 2; }
die() { printf 'Traceback (most recent call last):\\n%s\\n' "$1" >&2; exit 1; }
case " $* " in *" --help "*) printf '${help}\\n'; exit;; esac
${body}
`,
});
const nothing = { found: [], meant: [] };

describe("several values", () => {
  test("an option that only the source names is tried with two files", async () => {
    const tool = script(
      "Usage: tool [options]\\n\\nReads stdin.",
      `[ $# = 0 ] && exec cat
arg=$1; shift; [ "$arg" = '-f' ] || refuse "no such thing"
[ $# -ge 1 ] || refuse "give a file"
cat -- "$@"`,
    );
    expect((await probe(tool, [["-ge 1", "-eq 1"]])).found).toEqual(["tool -f worked before and now fails"]);
  });

  const repeats = script(
    "Usage: tool [options]\\n\\n  --tag <tag>  A label",
    `while [ "$1" = --tag ]; do tags="$tags $2"; shift 2; done; echo "tags:$tags"`,
  );

  test("a repeated option that keeps only its last value is found", async () => {
    const { found } = await probe(repeats, [['"$tags $2"', '" $2"']]);
    expect(found).toEqual(["tool --tag no longer uses each of several values"]);
  });

  test("a repeat that base ignored may be refused", async () => {
    const lastWins = { tool: repeats.tool.replace('"$tags $2"', '" $2"') };
    expect(await probe(lastWins, [["; done", '; [ "$1" = --tag ] && refuse twice; done']])).toEqual(nothing);
  });

  test("a list of operands of which only the first is read is found", async () => {
    const tool = script("Usage: tool FILE...", 'cat -- "$@"');
    expect((await probe(tool, [['"$@"', '"$1"']])).found).toEqual(["tool FILE no longer uses each of several values"]);
  });

  test("two operands get files that differ", async () => {
    const tool = script(
      "Usage: tool [options] OLD_FILE NEW_FILE\\n\\n  --brief  Say less",
      `[ "$1" = --brief ] && { short=-q; shift; }; diff $short "$1" "$2"; true`,
    );
    expect((await probe(tool, [["short=-q", "shrt=-q"]])).found).toEqual(["tool --brief no longer has any effect"]);
  });
});

describe("inverse modes", () => {
  const numbering = script(
    "Usage: tool [options]\\n\\nNumbers the lines of stdin.\\n\\n  --back  Turn them back into text",
    `[ "$1" = --back ] || exec awk '{ print NR "=" $0 }'
awk -F= '!/^[0-9]+=/ { exit 3 } { seen[$1]++; print $2 }'`,
  );

  test("the program's own output is fed back, and joined to itself", async () => {
    const { found } = await probe(numbering, [["seen[$1]++;", "if (seen[$1]++) exit 3;"]]);
    expect(found).toEqual(["tool --back worked before and now fails"]);
  });

  test("text that is lost on the way there and back is found", async () => {
    const { found } = await probe(numbering, [["print $2 }'", "print $2 }' | tr -cd '\\n -~'"]]);
    expect(found).toEqual(["tool --back no longer gives back all that went in"]);
  });

  test("a new format that head reads back is no finding", async () => {
    const edits = [
      ['"="', '"~"'],
      ["-F= '!/^[0-9]+=/", "-F~ '!/^[0-9]+~/"],
    ];
    expect(await probe(numbering, edits)).toEqual({
      found: [],
      meant: ["tool --back refuses input that it took before"],
    });
  });

  test("a subcommand gets the binary file that another wrote", async () => {
    const tool = script(
      "Usage:\\n  tool pack <file> <output>\\n  tool unpack <file>",
      `case $1 in pack) gzip -n < "$2" > "$3";; unpack) gzip -d < "$2";; esac`,
    );
    expect((await probe(tool, [["gzip -n", "cat"]])).found).toEqual(["tool unpack worked before and now fails"]);
  });
});

test("debris in place of a value is found, and debris in a new field is not", async () => {
  const tool = script("Usage: tool", 'echo "total: 12"');
  expect((await probe(tool, [["12", "$(echo Na)N"]])).found).toEqual(["tool prints NaN in place of a value"]);
  expect(await probe(tool, [["12", "12, mean: $(echo Na)N"]])).toEqual(nothing);
});

test("an example may be refused for a file that only its reader has", async () => {
  const tool = { ...script("Usage: tool [name]", "echo hello"), "README.md": "    tool photo.png\n" };
  const check = '[ "$1" = photo.png ] && refuse "could not find $1"; echo hello';
  expect(await probe(tool, [["echo hello", check]])).toEqual({
    found: [],
    meant: ["tool worked before and now fails"],
  });
});

test("an argument that base ignored may be refused", async () => {
  const tool = script("Usage: tool", "echo hello");
  expect(await probe(tool, [["echo hello", "[ $# = 0 ] || refuse surplus; echo hello"]])).toEqual(nothing);
});

test.each([
  ["--rules <file>", "AttributeError: list object has no attribute get", false],
  ["--rules <file>", "NameError: name rule is not defined", true],
  ["--rules", "json.decoder.JSONDecodeError: Expecting value", false],
  ["--rules", "AttributeError: list object has no attribute get", true],
])("a new option %s that dies of %s is a finding: %s", async (option, error, isFinding) => {
  const tool = script("Usage: tool [options]", "echo hello");
  const { found } = await probe(tool, [
    ["[options]", `[options]\\n\\n  ${option}  More to check`],
    ["echo hello", `[ "$1" = --rules ] && die '${error}'; echo hello`],
  ]);
  expect(found).toEqual(isFinding ? [`A command crashes: ${error}`] : []);
});
