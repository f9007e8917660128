import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { hostMatches } from "../../lib/addresses.ts";
import { readUpTo } from "../../lib/bytes.ts";
import { durationPattern, formatDuration, parseDuration } from "../../lib/duration.ts";
import { formatImage, parseImage } from "../../lib/image-reference.ts";
import { InterpolationError, interpolate } from "../../lib/interpolate.ts";
import { nestsDeeperThan, valueAt } from "../../lib/json.ts";
import { Redactor } from "../../lib/redact.ts";
import { shellWord } from "../../lib/shell.ts";
import { escapeRegExp, shorten } from "../../lib/text.ts";
import { fc, fewerRuns } from "../support/properties.ts";
import { wordsInShell } from "../support/shell.ts";
import { hostileText, matching, textOf, word } from "../support/texts.ts";

test("a duration is the sum of its parts, in any order", () => {
  const ms = { h: 60 * 60 * 1000, m: 60 * 1000, s: 1000, ms: 1 };
  const part = fc.tuple(fc.nat(999_999), fc.constantFrom(...Object.keys(ms)));
  fc.assert(
    fc.property(fc.array(part, { minLength: 1, maxLength: 4 }), (parts) => {
      expect(parseDuration(parts.flat().join(""))).toBe(
        parts.reduce((sum, [count, unit]) => sum + count * ms[unit], 0),
      );
    }),
  );
});

test("whole seconds, and times below one, are read back as they are written", () => {
  const seconds = fc.oneof(fc.nat(100), fc.nat(10_000_000)).map((count) => count * 1000);
  fc.assert(fc.property(fc.oneof(seconds, fc.nat(999)), (ms) => parseDuration(formatDuration(ms)) === ms));
});

test("any other text is refused as a duration", () => {
  const notDuration = textOf([..."0159hms.- ", "ms"], 5).filter((text) => !durationPattern.test(text));
  fc.assert(fc.property(notDuration, (text) => void expect(() => parseDuration(text)).toThrow("is not a duration")));
});

test("an image reference gives back the parts that it was made of", () => {
  const parts = fc.record({
    host: matching(/^(localhost|[a-z]{1,5}\.example)(:[1-9]\d{0,3})?$/),
    name: matching(/^[a-z0-9]{1,4}(([./_]|__|-{1,3})[a-z0-9]{1,4}){0,4}$/),
    version: matching(/^(\w[\w.-]{0,20}|sha256:[a-f0-9]{64})$/),
  });
  fc.assert(fc.property(parts, (image) => void expect(parseImage(formatImage(image))).toEqual(image)));
});

test("an image reference that is read has one spelling, which means the same", () => {
  const text = textOf([..."ab1/:.-_@", "docker.io/", "index.docker.io/", "localhost", "library/", ":5000"], 6);
  fc.assert(
    fc.property(text, (reference) => {
      const image = parseImage(reference);
      expect(image && parseImage(formatImage(image))).toEqual(image);
    }),
  );
});

test("interpolation agrees with a POSIX shell", () => {
  const env = { SET: "a $UNSET b", EMPTY: "" };
  const name = fc.constantFrom("SET", "EMPTY", "UNSET");
  const { template } = fc.letrec((tie) => ({
    template: fc.array(tie("part"), { maxLength: 3 }).map((parts) => parts.join("")),
    part: fc.oneof(
      { maxDepth: 3 },
      fc.stringMatching(/^[a-z /:.+-]{1,3}$/),
      name.map((one) => `$${one}`),
      name.map((one) => `\${${one}}`),
      fc.tuple(name, fc.constantFrom("-", ":-", "+", ":+"), tie("template")).map((all) => `\${${all.join("")}}`),
    ),
  }));
  fc.assert(
    fc.property(fc.array(template, { minLength: 20 }), (texts) => {
      const ours = texts.map((text) => interpolate(text, { get: (key) => env[key] }));
      expect(ours).toEqual(wordsInShell(texts.map((text) => `"${text}"`).join(" "), env));
    }),
    fewerRuns,
  );
});

test("interpolation gives a text or its own error, and doubled dollars keep any text as it is", () => {
  const variables = { get: () => undefined };
  fc.assert(
    fc.property(textOf([..."${}:-+?A", "${A", "$$"]), (text) => {
      expect(interpolate(text.split("$").join("$$"), variables)).toBe(text);
      try {
        interpolate(text, variables);
      } catch (error) {
        expect(error).toBeInstanceOf(InterpolationError);
      }
    }),
  );
});

test("a shell reads a quoted word as the text itself", () => {
  const text = hostileText.map((one) => one.replaceAll("\0", ""));
  fc.assert(
    fc.property(fc.array(text, { minLength: 20 }), (words) => {
      expect(wordsInShell(words.map(shellWord).join(" "))).toEqual(words);
    }),
    fewerRuns,
  );
});

const secret = fc.oneof(matching(/^[\w+/=&"\\ é-]{12,60}$/), matching(/^[AB]{12,40}$/));

test("a secret is in no text after redaction, in any of its spellings", () => {
  const spelling = fc.constantFrom(
    (text) => text,
    encodeURIComponent,
    (text) => JSON.stringify(text).slice(1, -1),
    (text) => Buffer.from(text).toString("hex"),
  );
  fc.assert(
    fc.property(fc.array(secret, { minLength: 1, maxLength: 3 }), spelling, hostileText, (secrets, spell, between) => {
      const redactor = new Redactor();
      for (const one of secrets) redactor.add(one);
      const redacted = redactor.redact(between + secrets.map(spell).join(between));
      for (const one of secrets) expect(redacted).not.toContain(spell(one));
    }),
  );
});

test("a secret cannot be decoded from redacted base64, wherever it starts", () => {
  fc.assert(
    fc.property(secret, fc.string(), fc.string(), (hidden, before, after) => {
      const redactor = new Redactor();
      redactor.add(hidden);
      const left = redactor
        .redact(Buffer.from(before + hidden + after).toString("base64"))
        .replaceAll("[redacted]", "");
      expect(Buffer.from(left, "base64").length).toBeLessThanOrEqual(before.length + after.length + 2);
    }),
  );
});

test("redacted data keeps its shape, and is unchanged where it holds no secret", () => {
  const redactor = new Redactor();
  redactor.add("a-secret-of-some-length");
  fc.assert(
    fc.property(fc.jsonValue(), (value) => {
      const redacted = redactor.redactValue([value, "a-secret-of-some-length"]);
      expect(JSON.stringify(redacted)).toBe(JSON.stringify([value, "[redacted]"]));
    }),
  );
});

test("a shortened text fits, and splits no character", () => {
  fc.assert(
    fc.property(textOf(["😀", "a"]), fc.integer({ min: 1, max: 20 }), (text, limit) => {
      expect(shorten(text, limit).length).toBeLessThanOrEqual(limit);
      expect(shorten(text, limit).isWellFormed()).toBe(true);
    }),
  );
});

test("an escaped pattern matches its text and no other", () => {
  const text = textOf([..."a.*+?^$()[]{}|\\1"], 4);
  fc.assert(
    fc.property(text, text, (one, other) => {
      const pattern = new RegExp(`^${escapeRegExp(one)}$`);
      expect([pattern.test(one), pattern.test(other)]).toEqual([true, one === other]);
    }),
  );
});

test("a path finds the value that was put there, and nesting is counted as it was built", () => {
  fc.assert(
    fc.property(fc.array(fc.oneof(word, fc.nat(3))), (keys) => {
      const root = keys.reduceRight(
        (inner, key) => Object.assign(typeof key === "number" ? [] : {}, { [key]: inner }),
        7,
      );
      expect(valueAt(root, keys.map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`)).join(""))).toBe(7);
      expect([nestsDeeperThan(keys.length, root), nestsDeeperThan(keys.length, [root])]).toEqual([false, true]);
    }),
  );
});

test("a host pattern with a star takes subdomains, and no look-alike", () => {
  fc.assert(
    fc.property(word, word, (sub, name) => {
      const hosts = [`${sub}.${name}.test`, `${sub}${name}.test`, `a.${name}.test.example`, `${sub}.${name}.test:81`];
      const matches = hosts.map((host) => hostMatches(`*.${name}.test`, new URL(`https://${host}/`)));
      expect(matches).toEqual([true, false, false, false]);
    }),
  );
});

test("a bounded read gives all or nothing, however the bytes are cut", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.uint8Array()), fc.nat(40), async (chunks, limit) => {
      const whole = Buffer.concat(chunks);
      expect(await readUpTo(Readable.from(chunks), limit)).toEqual(whole.length > limit ? undefined : whole);
    }),
  );
});
