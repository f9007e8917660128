import { join } from "node:path";
import { expect, test } from "vitest";
import { parsePullName, spellPullName } from "../../cli/pull/pull-name.ts";
import { resourcesSchema, serviceNameSchema } from "../../crds/config.ts";
import { evidencePathSchema } from "../../crds/report.ts";
import { repositorySchema } from "../../crds/resource-fields.ts";
import { sideNameSchema } from "../../crds/run-api.ts";
import { withinSidePolicy } from "../../operator/manifests/network-policies.ts";
import { buildNamespaceOf, namespaceName } from "../../operator/manifests/sandbox.ts";
import { sidePods } from "../../operator/manifests/side-pod.ts";
import { commandIn } from "../../operator/memory/feedback/command.ts";
import { attemptAt, previewUrl } from "../../operator/preview/address.ts";
import { bytesOf, millicoresOf } from "../../operator/quantity.ts";
import { canonicalRepository, isSameRepository } from "../../operator/repository.ts";
import { someRun, someSandbox, someSettings, someSideRequest } from "../../operator/test-support.ts";
import { runNameOf } from "../../operator/watcher/owned-run.ts";
import { idOf } from "../../runner/checks/failure.ts";
import { webUrlOf } from "../../runner/project/remotes.ts";
import { fc } from "../support/properties.ts";
import { hostileText, matching, textOf, word } from "../support/texts.ts";

// As Kubernetes validates names.
const dnsLabel = /^(?=.{1,63}$)[a-z0-9]([-a-z0-9]*[a-z0-9])?$/;
const dnsSubdomain = /^(?=.{1,253}$)[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/;
const labelValue = /^(?=.{0,63}$)([A-Za-z0-9]([-\w.]*[A-Za-z0-9])?)?$/;

const settings = someSettings();
const legal = (schema, texts) => texts.filter((text) => schema.safeParse(text).success);

/** Of every length, with a dot or a dash wherever a builder may cut. */
const objectName = fc
  .tuple(fc.array(fc.constantFrom("a", "0", "a.", "a-", "a--"), { maxLength: 140, size: "max" }), fc.nat(252))
  .map(([parts, length]) => `${parts.join("").slice(0, length)}z`)
  .filter((name) => dnsSubdomain.test(name));
const sideName = legal(sideNameSchema, matching(/^(build-|agent-)?[ab-]{1,15}$/));
const serviceName = legal(serviceNameSchema, matching(/^a[a1_-]{0,39}$/));
const attemptId = fc.record({ uid: fc.uuid({ version: 4 }), attempt: fc.integer({ min: 1, max: 999 }) });

test("each attempt's namespaces are valid, and no other attempt's", () => {
  const uids = fc.uniqueArray(fc.uuid({ version: 4 }), {
    minLength: 1,
    maxLength: 3,
    selector: (uid) => uid.slice(0, 13),
  });
  const attempts = fc.uniqueArray(fc.integer({ min: 1, max: 99_999 }), { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(objectName, uids, attempts, (name, ids, numbers) => {
      const runs = ids.map((uid) => ({ ...someRun(), metadata: { ...someRun().metadata, name, uid } }));
      const own = runs.flatMap((run) => numbers.map((attempt) => namespaceName(run, attempt)));
      const all = [...own, ...own.map(buildNamespaceOf)];
      for (const one of all) expect(one).toMatch(dnsLabel);
      expect(new Set(all).size).toBe(all.length);
    }),
  );
});

test("the pods and policies of sides have valid names, host names and labels, and share no name", () => {
  const sandbox = someSandbox();
  const services = fc.uniqueArray(serviceName, { minLength: 1, maxLength: 20, size: "max" });
  fc.assert(
    fc.property(fc.uniqueArray(sideName, { minLength: 1, maxLength: 3 }), services, (sides, names) => {
      const request = someSideRequest(...names.map((name) => ({ name })));
      const pods = sides.flatMap((name, index) => [
        ...sidePods(sandbox, { name, instance: `00000${index}`, request, askedAt: 0 }, "10.0.0.1").values(),
      ]);
      const objects = [...pods, ...sides.map((side) => withinSidePolicy(sandbox, side))];
      const invalid = [
        ...[...objects.map(({ metadata }) => metadata.name), ...pods.map(({ spec }) => spec.hostname)].filter(
          (name) => !dnsLabel.test(name),
        ),
        ...objects.flatMap(({ metadata }) => Object.values(metadata.labels)).filter((value) => !labelValue.test(value)),
      ];
      expect(invalid).toEqual([]);
      expect(new Set(objects.map(({ metadata }) => metadata.name)).size).toBe(sides.length * (names.length + 1));
    }),
  );
});

const pullNumber = fc.integer({ min: 1, max: 999_999_999 });

test("a watcher's runs have valid names, which differ by watcher and by pull request", () => {
  const nameOf = (name: string, number: number) => runNameOf({ metadata: { name } }, number);
  fc.assert(
    fc.property(objectName, pullNumber, (name, number) => {
      const names = [nameOf(name, number), nameOf(name, number + 1), nameOf(`${name.slice(0, -1)}y`, number)];
      for (const one of names) expect(one).toMatch(dnsSubdomain);
      expect(new Set(names).size).toBe(3);
    }),
  );
});

test("a preview's host is valid, and leads back to its attempt under that domain alone", () => {
  fc.assert(
    fc.property(
      attemptId,
      matching(/^[a-z]{1,8}(\.[a-z]{1,8}){0,2}\.example$/),
      fc.constantFrom("", ":8443"),
      (id, domain, port) => {
        const previews = { domain, scheme: "https", public: true };
        const { hostname } = new URL(previewUrl({ settings: { ...settings, previews } }, id));
        expect(hostname.split(".")[0]).toMatch(dnsLabel);
        expect(attemptAt(hostname.toUpperCase() + port, previews)).toEqual(id);
        for (const other of [`${hostname}.test`, `a.${hostname}`, hostname.replace(".", ".a")])
          expect(attemptAt(other, previews)).toBeUndefined();
      },
    ),
  );
});

test("an evidence path stays below its folder as it is, in a file system and in a URL", () => {
  fc.assert(
    fc.property(textOf([..."a0._-//\\%?#A", "..", "%2e", "evidence/"], 5), (path) => {
      if (!evidencePathSchema.safeParse(path).success) return;
      expect(join("/out", path)).toBe(`/out/${path}`);
      expect(new URL(path, "https://a.example/run/").pathname).toBe(`/run/${path}`);
    }),
    { examples: [["a/../../b"], ["/a"], ["a/%2e%2e/b"], ["a\\..\\b"], ["a//b"], ["a/./b"]] },
  );
});

test("a finding's id can name an evidence folder, and differs with its kind and key", () => {
  const failure = fc.record({ kind: fc.constantFrom("crash", "hang", "server-error"), key: hostileText });
  fc.assert(
    fc.property(failure, failure, (one, other) => {
      expect(evidencePathSchema.safeParse(`evidence/${idOf(one)}/reproduction.yaml`).success).toBe(true);
      expect(idOf(one) === idOf(other)).toBe(one.kind === other.kind && one.key === other.key);
    }),
  );
});

test("an amount of CPU is the same in cores and in millicores, and a size in Gi and in Mi", () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 999_999 }), fc.integer({ min: 1, max: 976 }), (millicores, gibibytes) => {
      const cpus = [`${millicores}m`, `${millicores / 1000}`].map((cpu) => resourcesSchema.parse({ cpu }).cpu);
      expect(cpus.map(millicoresOf)).toEqual([millicores, millicores]);
      expect([`${gibibytes}Gi`, `${gibibytes * 1024}Mi`].map(bytesOf)).toEqual(
        Array(2).fill(gibibytes * 1_073_741_824),
      );
    }),
    { examples: [[2007, 1]] },
  );
});

const repository = fc.record({
  host: matching(/^[a-z]{1,6}\.example$/),
  path: matching(/^[a-z][\w-]{0,6}\/[a-z][\w-]{0,6}(\.js)?$/),
});

test("each way to write a git remote is the same repository, and none keeps its login", () => {
  fc.assert(
    fc.property(repository, fc.constantFrom("", ".git", "/", ".git/"), ({ host, path }, ending) => {
      const starts = [
        `https://${host}/`,
        `https://me:secret@${host.toUpperCase()}:443/`,
        `git@${host}:`,
        `ssh://git@${host}:22/`,
      ];
      for (const start of starts) {
        const url = webUrlOf(start + path + ending);
        expect(url).not.toContain("secret@");
        expect(canonicalRepository(url)).toBe(`https://${host}/${path}`);
        expect(isSameRepository(url, `https://${host}/${path}a`)).toBe(false);
      }
    }),
  );
});

test("a repository that the resource admits has one spelling, with no way up in it", () => {
  const url = fc.tuple(
    fc.constantFrom("a.example", "A.example:443", "a.example:99999", "1.2.3.4.5", "xn--a"),
    textOf(["/a", "/..", "/.", ".git", "/", "/.git"], 5),
  );
  fc.assert(
    fc.property(
      legal(
        repositorySchema,
        url.map(([host, path]) => `https://${host}/a${path}`),
      ),
      (written) => {
        if (!URL.canParse(written)) return void expect(isSameRepository(written, written)).toBe(false);
        const canonical = canonicalRepository(written);
        expect(canonical).not.toMatch(/\/\.\.?(\/|$)/);
        expect(canonicalRepository(canonical)).toBe(canonical);
      },
    ),
    {
      examples: [
        ["https://a.example/a/.git"],
        ["https://a.example/a/b/...git"],
        ["https://a.example/a.git.git"],
        ["https://a.example/a/.b/../../c"],
      ],
    },
  );
});

test("a pull request's name is read back, from any page of it too", () => {
  fc.assert(
    fc.property(
      fc.option(repository),
      pullNumber,
      fc.constantFrom("", "/files", ".diff", "?w=1", "#top"),
      (place, number, page) => {
        const name = place ? { number, repository: `https://${place.host}/${place.path}` } : { number };
        expect(parsePullName(spellPullName(name) + (place ? page : ""))).toEqual(name);
      },
    ),
  );
});

test("any other text is a pull request's name that is read back, or is refused in words", () => {
  fc.assert(
    fc.property(textOf(["https://", "a.example", "/a/b", "/pull/", ..."#019 /"], 6), (text) => {
      let name;
      try {
        name = parsePullName(text);
      } catch (error) {
        return void expect(error.message).toContain("It must be a pull request's number");
      }
      expect(parsePullName(spellPullName(name))).toEqual(name);
    }),
  );
});

test("a slash command is its first line's words, and is none once anything stands before it", () => {
  const gap = matching(/^[ \t]{1,3}$/);
  fc.assert(
    fc.property(
      fc.mixedCase(fc.constant("/trialrun")),
      fc.array(word),
      gap,
      hostileText,
      fc.constantFrom("> ", "`", "see ", "a\n"),
      (start, words, space, rest, before) => {
        const body = `${[start, ...words].join(space)}${space}\r\n${rest}`;
        expect(commandIn(`${space}\n${body}`)).toEqual(words);
        expect(commandIn(before + body)).toBeUndefined();
      },
    ),
  );
});
