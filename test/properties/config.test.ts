import { expect, test } from "vitest";
import { parse } from "yaml";
import { z } from "zod";
import { formatProblems, parseConfigFile, parseConfigValue } from "../../crds/config-file.ts";
import { reproductionSchema } from "../../crds/reproduction.ts";
import { parseRequestLine } from "../../crds/step.ts";
import { describeStep } from "../../crds/step-text.ts";
import { withLiteralsEscaped } from "../../crds/variables.ts";
import { foreignYaml } from "../../crds/yaml-document.ts";
import { parseYamlFile } from "../../crds/yaml-file.ts";
import { yamlText } from "../../crds/yaml-text.ts";
import { KeyError, normalise } from "../../runner/project/compose/service.ts";
import { readEnvFile } from "../../runner/project/detect/variables/env-file.ts";
import { resolveStep } from "../../runner/session/variables.ts";
import { fc } from "../support/properties.ts";
import { hostileText, matching, textOf, word } from "../support/texts.ts";

const read = (text: string | Buffer, schema: z.ZodType = z.unknown()) => parseYamlFile(Buffer.from(text), "a", schema);
const plain = (value: unknown) => JSON.parse(JSON.stringify(value));

const text = textOf([..."ab 1:#-'\"\n\t{}[]&*!|>%@é", "${a}", "$${a}", "null", "true", "1.10", "\u00A0"], 6).filter(
  Boolean,
);
const json = fc.jsonValue({ maxDepth: 3 }).map(plain);
const target = fc.oneof(
  text,
  fc.record({ role: word, name: text }),
  fc.record({ testId: text }),
  fc.record({ css: text }),
);
const request = fc.record({ request: matching(/^(GET|POST) \/[a-z/?=]{0,9}$/), json }, { requiredKeys: ["request"] });
const step = fc
  .oneof(
    fc.record({ visit: matching(/^\/[a-z/${}]{0,9}$/) }),
    fc.record({ click: target }),
    fc.record({ drag: target, to: target }),
    fc.record({ fill: target, value: text }),
    fc.record({ upload: target, file: text, content: text }),
    fc.record({ run: text, stdin: text }),
    fc.record({ mail: text, follow: fc.oneof(text, fc.boolean()) }),
    fc.record({ expect: fc.record({ text }) }),
    fc.record({ parallel: fc.array(request, { minLength: 2, maxLength: 3 }) }),
    request,
  )
  .map(plain);
const steps = fc.array(step, { minLength: 1, maxLength: 4 });

const yamlish = textOf(
  [
    ..."[]{},:-?\n \t'\"#|>",
    ": ",
    "- ",
    "\n  ",
    "&a ",
    "*a",
    "&b ",
    "*b ",
    "<<: ",
    "---\n",
    "!!set ",
    "!!binary ",
    "!!omap ",
    "%YAML 1.1\n",
    "a",
    "1",
    "services: ",
    "web: ",
    "users: ",
    "workflows: ",
    "__proto__: ",
  ],
  20,
);

test("any bytes give a config, or problems that are each one line of the file", () => {
  fc.assert(
    fc.property(fc.oneof(yamlish.map(Buffer.from), fc.uint8Array()), (bytes) => {
      const { config, problems = [] } = parseConfigFile(bytes, "trialrun.yaml");
      expect(config === undefined).toBe(problems.length > 0);
      expect(formatProblems(problems)).toMatch(/^(trialrun\.yaml(:[1-9]\d*)?: .+\n?)*$/);
    }),
  );
});

test("any value gives a config or problems, and a config is read again as itself", () => {
  const key = fc.constantFrom(
    ..."services web users workflows steps name env start port needs mocks a.test reply run parallel request expect save constructor __proto__ toString".split(
      " ",
    ),
  );
  const value = fc.anything({
    key,
    maxDepth: 5,
    maxKeys: 2,
    values: [word, fc.nat(99), fc.boolean(), fc.constant(null)],
  });
  fc.assert(
    fc.property(value.map(plain), (input) => {
      const { config } = parseConfigValue(input, "spec.config");
      if (config) expect(parseConfigValue(config, "spec.config")).toEqual({ config });
      else expect(parseConfigFile(Buffer.from(JSON.stringify(input)), "a").problems).toBeDefined();
    }),
  );
});

test("anchors and merge keys expand as the library expands them", () => {
  const entry = fc.record({
    anchor: fc.nat(2),
    merges: fc.array(fc.nat(2), { maxLength: 2 }),
    alias: fc.nat(2),
    key: word,
  });
  fc.assert(
    fc.property(fc.array(entry, { maxLength: 5 }), (entries) => {
      const lines = entries.map(({ anchor, merges, alias, key }, index) => {
        const others = (names: number[]) => names.filter((name) => name !== anchor).map((name) => `*a${name} `);
        return `k${index}: &a${anchor} {${key}: [${others([alias])}], <<: [${others(merges)}]}`;
      });
      const file = ["x: [&a0 {a: 0}, &a1 {a: 1, b: 1}, &a2 {c: 2}]", ...lines].join("\n");
      const expected = parse(file, { merge: true, maxAliasCount: -1 });
      expect([read(file).value, foreignYaml(file)]).toEqual([expected, expected]);
    }),
  );
});

test("what is accepted as YAML, the library accepts too, with the same value", () => {
  fc.assert(
    fc.property(
      yamlish.filter((file) => !/---|[^\n\t -~]/.test(file)),
      (file) => {
        const { value, problems } = read(file);
        if (!problems)
          expect(JSON.stringify(value)).toBe(JSON.stringify(parse(file, { merge: true, logLevel: "error" }) ?? {}));
      },
    ),
  );
});

test("the steps of a reproduction are read as they were written, in any encoding and with any line ends", () => {
  const saving = fc.constantFrom(
    (file) => file,
    (file) => `\uFEFF${file.replaceAll("\n", "\r\n")}`,
    (file) => Buffer.from(`\uFEFF${file}`, "utf16le"),
    (file) => Buffer.from(`\uFEFF${file}`, "utf16le").swap16(),
  );
  const finding = { id: "a", kind: "crash", title: "a", signature: "a" };
  fc.assert(
    fc.property(steps, saving, (written, save) => {
      const reproduction = { version: 1, finding, workflow: { name: "a", steps: written } };
      const { value, problems } = read(save(yamlText(reproduction)), reproductionSchema);
      expect(problems ?? value).toEqual(reproduction);
    }),
    { examples: [" \n", "\n ", "a\n\u00A0b"].map((value) => [[{ fill: "a", value }], (file) => file]) },
  );
});

test("steps that an explorer sent are a valid workflow once escaped, and send the same again", () => {
  fc.assert(
    fc.property(steps, (sent) => {
      const literal = sent.filter((one) => !JSON.stringify(one).includes("$${"));
      const escaped = withLiteralsEscaped([{ visit: "/" }, ...literal]);
      const file = JSON.stringify({ workflows: [{ name: "a", steps: escaped }] });
      expect(parseConfigFile(Buffer.from(file), "a").problems).toBeUndefined();
      expect(escaped.slice(1).map((one) => resolveStep(one, new Map()))).toEqual(literal);
    }),
  );
});

test("a step's text tells different controls and values apart", () => {
  const fill = fc.record({ fill: textOf(['"', " with ", "a", "\\"], 3), value: textOf(['"', " with ", "a", "\\"], 3) });
  fc.assert(
    fc.property(step, fill, fill, (any, one, other) => {
      expect(describeStep(any)).toMatch(/^[A-Z][a-z]+ /);
      expect(describeStep(one) === describeStep(other)).toBe(one.fill === other.fill && one.value === other.value);
    }),
  );
});

test("a request line gives back its method and path", () => {
  const method = fc.mixedCase(fc.constantFrom("get", "head", "post", "put", "patch", "delete", "options"));
  fc.assert(
    fc.property(method, matching(/^ {1,3}$/), matching(/^\/[ -~]{0,20}$/), (verb, gap, path) => {
      expect(parseRequestLine(verb + gap + path)).toEqual({ method: verb.toUpperCase(), path });
    }),
  );
});

test("an env file gives back its variables, however they are quoted and commented", () => {
  const assignment = fc.record({
    name: matching(/^[A-Z_]{1,6}$/),
    value: matching(/^([a-z0-9=:/$][a-z0-9=:/$#]{0,9})?$/),
    quote: fc.constantFrom("", '"', "'"),
    before: fc.constantFrom("", "  ", "export ", "# A=1\n"),
    after: fc.constantFrom("", " ", " # why"),
  });
  fc.assert(
    fc.property(fc.array(assignment), (all) => {
      const lines = all.map(
        ({ name, value, quote, before, after }) => `${before}${name}=${quote}${value}${quote}${after}`,
      );
      expect(readEnvFile(lines.join("\n"))).toEqual(new Map(all.map(({ name, value }) => [name, value])));
    }),
  );
});

test("Compose's short form of a port means what its long form does", () => {
  const port = fc.integer({ min: 1, max: 65_535 });
  fc.assert(
    fc.property(fc.constantFrom("", "127.0.0.1:", "[::1]:"), port, port, (address, published, target) => {
      const { ports } = normalise({ ports: [`${address}${published}:${target}`, { published, target }] }, ".");
      expect(ports).toEqual([
        { published, target },
        { published, target },
      ]);
    }),
  );
});

test("any port, volume or command of Compose gives a usable value or names its key", () => {
  const portText = textOf([..."019:-/", "70000", "80", "tcp"], 6);
  fc.assert(
    fc.property(
      fc.oneof(
        fc.record({ ports: fc.tuple(portText) }),
        fc.record({ volumes: fc.tuple(textOf([..."./:a~"])) }),
        fc.record({ command: hostileText }),
      ),
      (written) => {
        try {
          const { ports = [] } = normalise(written, ".");
          for (const { target, published = 1 } of ports)
            expect(Math.max(target, published)).toBeLessThanOrEqual(65_535);
        } catch (error) {
          if (!(error instanceof KeyError)) throw error;
          expect([error.key]).toEqual(Object.keys(written));
        }
      },
    ),
    { examples: [[{ ports: ["65535:80-81"] }]] },
  );
});
