// The parsers of what apps, tools and production print.
import { PassThrough } from "node:stream";
import { gzipSync } from "node:zlib";
import { applyPatch } from "diff";
import { expect, test } from "vitest";
import { routeOf } from "../../runner/checks/normalise.ts";
import { buildHar } from "../../runner/evidence/har.ts";
import { toTemplate } from "../../runner/explorers/api/route.ts";
import { parseHelp } from "../../runner/explorers/commands/help.ts";
import { quote, splitLine } from "../../runner/explorers/commands/shell.ts";
import { readCdnUrl } from "../../runner/gateway/cdn-urls.ts";
import { matchLine } from "../../runner/gateway/mocks/match.ts";
import { splitFrontMatter } from "../../runner/memory/rules/front-matter.ts";
import { globsIn, scopeOf } from "../../runner/memory/rules/scope.ts";
import { frameDns, onDnsMessages } from "../../runner/net/dns-stream.ts";
import { gitBytes } from "../../runner/project/git.ts";
import { ObjectStore } from "../../runner/project/source.ts";
import { framesIn } from "../../runner/reach/location/frames.ts";
import { readFailedTests } from "../../runner/suites/formats/formats.ts";
import { readRecording } from "../../runner/telemetry/read.ts";
import { temporaryFolder } from "../support/project.ts";
import { fc, fewerRuns } from "../support/properties.ts";
import { wordsInShell } from "../support/shell.ts";
import { hostileText, matching, textOf, word } from "../support/texts.ts";

const segments = fc.array(fc.record({ name: word, isParameter: fc.boolean() }), { minLength: 1, maxLength: 5 });
const spelt = (parts, spell: (name: string) => string) =>
  parts.map(({ name, isParameter }) => `/${isParameter ? spell(name) : name}`).join("");

test("every framework's way to write a route gives the same template", () => {
  const ways = [
    ":N",
    ":N?",
    ":N(\\d+)",
    "<N>",
    "<int:N>",
    "{N}",
    "{N:[0-9]{1,3}}",
    "{N...}",
    "[N]",
    "[[...N]]",
    "(?P<N>[0-9]+)",
    "*N",
  ];
  fc.assert(
    fc.property(segments, fc.constantFrom(...ways), (parts, way) => {
      expect(toTemplate(spelt(parts, (name) => way.replace("N", name)))).toBe(spelt(parts, (name) => `{${name}}`));
    }),
  );
});

test("requests that differ only in their ids and query have one route", () => {
  const id = fc.oneof(fc.nat().map(String), fc.uuid(), matching(/^[a-z]{2,4}_\d{1,9}$/), matching(/^\d[a-f0-9]{23}$/));
  fc.assert(
    fc.property(segments, id, matching(/^(\?[a-z=&/]{0,9})?$/), (parts, value, query) => {
      const url = `http://localhost:3000${spelt(parts, () => value)}${query}`;
      expect(routeOf({ method: "GET", url })).toBe(`GET ${spelt(parts, () => ":id")}`);
    }),
  );
});

test("a mock's line takes the call that fills it in, with the values decoded, and no longer one", () => {
  const value = hostileText.filter((text) => !/^\.{0,2}$/.test(text));
  fc.assert(
    fc.property(segments, value, (parts, given) => {
      const [when, path] = [`GET ${spelt(parts, (name) => `:${name}`)}`, spelt(parts, () => encodeURIComponent(given))];
      const values = parts.filter(({ isParameter }) => isParameter).map(({ name }) => [name, given]);
      expect(matchLine(when, "GET", new URL(`https://a.example${path}`))).toEqual(new Map(values));
      expect(matchLine(when, "GET", new URL(`https://a.example${path}/more`))).toBeUndefined();
    }),
  );
});

const requests = fc.array(
  fc.record({
    method: fc.constantFrom("GET", "POST", "DELETE"),
    target: matching(/^(\/[\w.~%-]{1,6}){1,3}(\?[a-z]=[\w%+]{1,5})?$/),
    status: fc.integer({ min: 200, max: 599 }),
  }),
  { minLength: 1 },
);
const essentials = (bytes: Buffer) =>
  readRecording(bytes).requests.map(({ method, target, status }) => ({ method, target, status }));

test("an access log gives back its requests in each format, packed or not", () => {
  const format = fc.constantFrom(
    ({ method, target, status }) =>
      `192.0.2.1 - - [01/Jan/2026:00:00:00 +0000] "${method} ${target} HTTP/1.1" ${status} 5 "-" "curl"`,
    ({ method, target, status }) =>
      `h2 2026-01-01T00:00:00Z app/a 192.0.2.1:1 10.0.0.1:80 0.0 0.1 0.0 ${status} 200 34 366 "${method} ${target} HTTP/2.0" "curl"`,
    ({ method, target, status }) =>
      `192.0.2.1:1 [01/Jan/2026:00:00:00.1] in web/a 10/0/30/69/109 ${status} 2750 - - ---- 1/1/1/1/0 0/0 "${method} ${target} HTTP/1.1"`,
    ({ method, target, status }) => `at=info method=${method} path="${target}" host=a.example status=${status} bytes=5`,
    ({ method, target, status }) => JSON.stringify({ method, url: target, status }),
  );
  fc.assert(
    fc.property(
      requests,
      format,
      fc.constantFrom("\n", "\r\n"),
      fc.constantFrom(Buffer.from, gzipSync),
      (sent, line, end, pack) => {
        expect(essentials(pack(sent.map(line).join(end)))).toEqual(sent);
      },
    ),
  );
});

test("a HAR file that we write is read back", () => {
  fc.assert(
    fc.property(requests, (all) => {
      const sent = all.map((one) => ({ ...one, target: `https://shop.example${one.target}` }));
      const har = buildHar(
        sent.map(({ method, target, status }) => ({
          method,
          url: target,
          result: status,
          startedAt: 0,
          durationMs: 1,
          headers: {},
        })),
      );
      expect(essentials(Buffer.from(JSON.stringify(har)))).toEqual(sent);
    }),
  );
});

test("any export gives requests, or a reason in words", () => {
  const key = fc.constantFrom(
    ..."log entries request response url method status resourceSpans scopeSpans spans data processes tags attributes key value message".split(
      " ",
    ),
  );
  const document = fc.anything({
    key,
    maxDepth: 5,
    maxKeys: 3,
    values: [fc.constantFrom("GET", "/a", "https://a.example/", 200, null)],
  });
  const text = textOf([...'{}[]"\n\t ', "GET /a HTTP/1.1", " 200 ", "#Fields: cs-method cs-uri-stem\n"]);
  fc.assert(
    fc.property(
      fc.oneof(
        document.map((one) => JSON.stringify(one)),
        text,
        fc.uint8Array(),
      ),
      (content) => {
        try {
          readRecording(Buffer.from(content));
        } catch (error) {
          expect(error.message).toMatch(/^its? /);
        }
      },
    ),
  );
});

test("a stack trace gives back its frames, nearest the throw first, also from a JSON log", () => {
  const frame = fc.record({
    name: matching(/^(\/[a-z([][\w ()[\]@-]{0,5}[a-z)\]]){1,3}$/),
    line: fc.integer({ min: 1 }),
  });
  const language = fc.constantFrom(
    [".js", (all) => all.map(({ name, line }) => `    at async Shop.pay (${name}:${line}:7)`)],
    [".js", (all) => all.map(({ name, line }) => `    at ${name}:${line}:7`)],
    [".go", (all) => all.map(({ name, line }) => `main.pay()\n\t${name}:${line} +0x1d`)],
    [
      ".py",
      (all) => [
        "Traceback (most recent call last):",
        ...all.toReversed().map(({ name, line }) => `  File "${name}", line ${line}, in pay`),
      ],
    ],
  );
  fc.assert(
    fc.property(fc.array(frame), language, fc.boolean(), (places, [ending, write], isJson) => {
      const frames = places.map(({ name, line }) => ({ name: name + ending, line }));
      const stack = ["Error: no", ...write(frames)].join("\n");
      expect(framesIn(isJson ? JSON.stringify({ stack }) : stack).map(({ name, line }) => ({ name, line }))).toEqual(
        frames,
      );
    }),
  );
});

test("a change's hunks turn base into head, and so does its diff", async () => {
  const store = await ObjectStore.create(await temporaryFolder(), new AbortController().signal);
  async function sourceWith(name: string, lines: string[]) {
    const blob = String(await gitBytes(["hash-object", "-w", "--stdin"], store.options, lines.join(""))).trim();
    const tree = await gitBytes(["mktree", "-z"], store.options, `100644 blob ${blob}\t${name}\0`);
    return store.sourceOf({ sha: "" }, String(tree).trim());
  }
  const lines = fc.array(
    fc.constantFrom("a\n", "b\n", "\n", "-- a\n", "++ b\n", "@@ -1 +1 @@\n", "diff --git a b\n", "\\ No newline\n"),
  );
  await fc.assert(
    fc.asyncProperty(fc.constantFrom("a", "a b", 'é"\t'), lines, lines, async (name, before, after) => {
      fc.pre(before.join("") !== after.join(""));
      const [base, head] = await Promise.all([sourceWith(name, before), sourceWith(name, after)]);
      const [{ paths, hunks }] = await head.changesSince(base);
      const patched = [...before];
      for (const { base: from, head: to } of (await hunks()).toReversed())
        patched.splice(from.start - 1, from.count, ...after.slice(to.start - 1, to.start - 1 + to.count));
      expect([paths, patched]).toEqual([{ base: name, head: name }, after]);
      expect(applyPatch(before.join(""), await head.diffSince(base, 10_000))).toBe(after.join(""));
    }),
    fewerRuns,
  );
});

test("a command line is split as a shell splits it, and quoted words come back", () => {
  const line = matching(/^([a-z=-]{1,3}|'[a-z "\\|]{0,4}'|"([a-z '|]|\\["\\]){0,4}"|\\[ "'a]| ){0,8}a$/);
  const words = (text: string) => splitLine(text)?.map((token) => token.text);
  fc.assert(
    fc.property(fc.array(line, { minLength: 20 }), fc.array(hostileText, { minLength: 20 }), (lines, texts) => {
      expect(words(lines.join(" "))).toEqual(wordsInShell(lines.join(" ")));
      expect(words(texts.map(quote).join(" "))).toEqual(texts);
    }),
    fewerRuns,
  );
});

test("a help page gives back its options", () => {
  const option = fc.record({
    name: matching(/^[a-z]{2,6}-[a-z]{2,6}$/),
    value: fc.constantFrom("", " <file>", "=FILE"),
  });
  fc.assert(
    fc.property(fc.uniqueArray(option, { minLength: 1, selector: ({ name }) => name }), (options) => {
      const page = [
        "Usage: tool [options]",
        "",
        "Options:",
        ...options.map(({ name, value }) => `  --${name}${value}   Does a thing`),
      ];
      expect(parseHelp(page.join("\n"), "tool", []).options.map(({ name }) => name)).toEqual(
        options.map(({ name }) => `--${name}`),
      );
    }),
  );
});

test("the failed tests of TAP, Go and pytest are those that failed", () => {
  const results = fc.uniqueArray(fc.record({ name: matching(/^Test[a-z]{1,6}$/), fails: fc.boolean() }), {
    selector: ({ name }) => name,
  });
  const format = fc.constantFrom(
    ({ name, fails }, index) => `${fails ? "not ok" : "ok"} ${index + 1} - ${name}`,
    ({ name, fails }) => `--- ${fails ? "FAIL" : "PASS"}: ${name} (0.00s)${fails ? "\nFAIL\tshop\t0.1s" : ""}`,
    ({ name, fails }) => `${fails ? "FAILED" : "PASSED"} test_a.py::${name}`,
  );
  fc.assert(
    fc.property(results, format, (all, line) => {
      const failed = all.filter(({ fails }) => fails).map(({ name }) => name);
      expect(
        readFailedTests(["=== short test summary info ===", ...all.map(line)].join("\n")).map(({ name }) => name),
      ).toEqual(failed);
    }),
  );
});

test("a CDN's address gives back its package, version and file", () => {
  const name = matching(/^(@[a-z]{1,5}\/)?[a-z][a-z.-]{0,6}[a-z]$/);
  const start = fc.constantFrom("https://unpkg.com/", "https://cdn.jsdelivr.net/npm/");
  fc.assert(
    fc.property(start, name, matching(/^[1-9]\.\d\.\d$/), word, (cdn, known, wanted, file) => {
      const found = readCdnUrl(new URL(`${cdn}${known}@${wanted}/dist/${file}.js`));
      expect(found).toMatchObject({ name: known, wanted });
      expect(JSON.stringify(found)).toContain(`dist/${file}.js`);
    }),
  );
});

test("a rule's front matter gives back its globs and keeps the body's line numbers", () => {
  const globs = fc.array(matching(/^[a-z]{1,4}\/(\*\*\/)?\*\.(ts|\{js,jsx\})$/), { minLength: 1 });
  const spelling = fc.constantFrom(
    (all) => all.join(","),
    JSON.stringify,
    (all) => all.map((one) => `\n  - "${one}"`).join(""),
  );
  fc.assert(
    fc.property(globs, spelling, word, (written, spell, rule) => {
      const file = `---\nglobs: ${spell(written)}\n---\n${rule}`;
      expect(splitFrontMatter(file)).toEqual({ globs: written, body: "\n".repeat(file.split("\n").length - 1) + rule });
    }),
  );
});

test("any globs give a scope that answers for a file", () => {
  fc.assert(
    fc.property(textOf([..."*/![](){},\\a.@+?|", "**", "[:alpha:]", "1..9"]), (text) => {
      expect(scopeOf({ paths: globsIn(text) })("a/a.a")).toBeTypeOf("boolean");
    }),
  );
});

test("DNS messages come out of a stream whole, however it is cut", () => {
  fc.assert(
    fc.property(fc.array(fc.uint8Array().map(Buffer.from)), fc.integer({ min: 1, max: 20 }), (messages, size) => {
      const [stream, bytes, heard] = [new PassThrough(), Buffer.concat(messages.map(frameDns)), []];
      onDnsMessages(stream, (message) => heard.push(message));
      for (let at = 0; at < bytes.length; at += size) stream.emit("data", bytes.subarray(at, at + size));
      expect(heard).toEqual(messages);
    }),
  );
});
