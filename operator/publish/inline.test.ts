import { Readable } from "node:stream";
import { micromark } from "micromark";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { emptyReport, type Finding, type Fix, type Note, type Report } from "../../crds/report.ts";
import { modelFinding, sampleAgents, sampleFix, samplePatch } from "../../report/test-support/review-samples.ts";
import { setUpGitHub } from "../../test/support/github-setup.ts";
import { letAppWriteContents, openTestPull } from "../../test/support/test-pull.ts";
import { failedReport, someFinding } from "../test-support.ts";
import { openReproductions } from "./history.ts";
import { threadKey } from "./thread.ts";

let setup: Awaited<ReturnType<typeof setUpGitHub>>;
beforeAll(async () => {
  setup = await setUpGitHub();
});
afterEach(() => expect(setup.server.violations.splice(0)).toEqual([]));
afterAll(() => setup.close());

/** Its diff shows lines 2 to 8 and 27 to 33. */
const cart = Array.from({ length: 40 }, (_, index) => `// ${index + 1}${[4, 29].includes(index) ? " changed" : ""}\n`);
const files = { "cart.js": cart.join(""), "windows.js": "one\r\ntwo\r\n", "unended.js": "one\ntwo" };

type Edit = Fix["edits"][number];
const edit = (line: number, endLine = line, text = "mended\n", file = "cart.js"): Edit => ({
  file,
  line,
  endLine,
  text,
});
const mended = (edits: Edit[], id = "0123456789") => someFinding({ id, fix: { ...sampleFix, edits } });
const passed = (changes: Partial<Report> = {}) => ({ ...emptyReport("NothingBroke", "Nothing broke."), ...changes });

async function newPull(settings = {}) {
  const opened = await openTestPull(setup, "app", settings, files);
  async function post(report: Report, evidence: Record<string, string | Buffer> = {}, status = {}, spec = {}) {
    const run = await opened.runOf(report, status, spec);
    for (const [path, content] of Object.entries(evidence))
      await opened.filesOf(run).evidence.add(path, Readable.from([Buffer.from(content)]), 10_000);
    await opened.publish(run);
    return opened.comments()[0]?.body;
  }
  /** What GitHub would commit, as a Markdown parser reads it. */
  const suggested = () =>
    opened.pull.lineComments.flatMap(({ path, startLine, line, body }) =>
      [...micromark(body).matchAll(/<code class="language-suggestion">([^<]*)</g)].map(([, html = ""]) =>
        edit(startLine ?? line, line, html.replaceAll("&lt;", "<").replaceAll("&gt;", ">"), path),
      ),
    );
  return { ...opened, post, suggested };
}

describe("a patch", () => {
  test("is suggested part by part, exactly as it was run, and the check still fails", async () => {
    const { post, suggested, pull, checks } = await newPull();
    const edits = [edit(4, 6, "\tconst a = `\n```\n</details> @all\n````\n`;  \n\n"), edit(8), edit(30, 31, "")];
    const comment = await post(failedReport([mended(edits)]), { [sampleFix.patch]: samplePatch });
    expect(suggested()).toEqual(edits);
    expect(pull.lineComments[1]?.body).toMatch(/Part 2 of 3.*the reproduction.*a run of Trialrun's patch/s);
    expect(comment).toContain(`\`\`\`diff\n${samplePatch}\`\`\``);
    expect(checks()).toMatchObject([{ conclusion: "failure" }]);
  });

  describe("is only in the comment", () => {
    let opened: Awaited<ReturnType<typeof newPull>>;
    beforeAll(async () => {
      opened = await newPull();
    });
    test.for<[string, Edit[]]>([
      ["lies outside the diff", [edit(15)]],
      ["is in a file that the change leaves alone", [edit(1, 1, "a\n", "other.js")]],
      ["spans two hunks", [edit(8, 27)]],
      ["ends before it starts", [edit(6, 5)]],
      ["overlaps another", [edit(2, 3)]],
      ["is one of too many", [4, 5, 6, 7, 8].map((line) => edit(line))],
      ["replaces a line that ends in CRLF", [edit(1, 1, "a\n", "windows.js")]],
      ["replaces a last line without an ending", [edit(2, 2, "a\n", "unended.js")]],
      ["leaves only a blank line", [edit(5, 5, "\n")]],
      ["has no line ending", [edit(5, 5, "a")]],
      ["has a carriage return", [edit(5, 5, "a\r\n")]],
      ["reorders its text", [edit(5, 5, "a\u202Eb\n")]],
      ["had a secret taken out", [edit(5, 5, "key = [redacted]\n")]],
      ["is too long", [edit(5, 5, "a\n".repeat(40_000))]],
    ])("when one part %s", async ([name, edits]) => {
      const report = { ...failedReport([mended([edit(2), ...edits])]), summary: name };
      expect(await opened.post(report)).toMatch(new RegExp(`${name}.*A patch that passed`, "s"));
      expect(opened.pull.lineComments).toEqual([]);
      expect(opened.deps.entries).toEqual([]);
    });
  });

  test("is suggested once for a commit, and loses its button when a later result lacks it", async () => {
    letAppWriteContents(setup);
    const { post, push, suggested, pull } = await newPull();
    const report = failedReport([mended([edit(5)])]);
    const resolved = () => pull.lineComments.map(({ isResolved }) => isResolved);

    setup.server.failNext(/^POST .*\/reviews$/, 502, { afterActing: true });
    await expect(post(report)).rejects.toThrow("502");
    await post(report);
    await post(failedReport(), {}, {}, { base: "main" });
    expect([suggested(), resolved()]).toEqual([[edit(5)], [false]]);

    await push();
    await post(failedReport([mended([edit(6)])]));
    expect([suggested(), resolved()]).toEqual([[edit(6)], [true, false]]);
    await post(
      failedReport([mended([edit(6)])]),
      {},
      { dismissed: [{ id: "0123456789", by: "ada", reason: "Meant" }] },
    );
    expect([suggested(), resolved()]).toEqual([[], [true, true]]);
  });
});

test("a finding that does not block has a line comment and a history, and the check passes", async () => {
  const { post, push, pull, checks, deps, thread } = await newPull();
  const location = { file: "cart.js", line: 5, method: "reach" } as const;
  const quiet = modelFinding({ location, fix: undefined });
  const loud: Finding = { ...quiet, id: "aaaaaaaaaa", kind: "crash", location: undefined, reproduction: "crash.yaml" };
  const evidence = { [quiet.reproduction]: "quiet", [loud.reproduction]: "loud" };
  const comment = await post(passed({ findings: [quiet, loud], agents: sampleAgents() }), evidence);
  expect(comment).toMatch(/Passed, with 2 findings to check.*New, not blocking/s);
  expect(checks()).toMatchObject([{ conclusion: "success", annotations: [] }]);
  expect(pull.lineComments).toMatchObject([{ line: 5, body: expect.stringMatching(/Not blocking.*SAVED_ADDRESSES/s) }]);
  // A later run would confirm the crash as its own, and block on it.
  expect(openReproductions((await deps.store.threads.read(threadKey(thread))).findings)).toEqual(["quiet"]);

  await push();
  await post(passed({ rechecked: [{ id: quiet.id, result: "passed" }] }));
  expect(pull.lineComments).toMatchObject([{ body: expect.stringContaining("Fixed in") }]);
});

test("a few notes go on their lines, marked as not run, and none again when its code has only moved", async () => {
  const { post, push, pull, suggested } = await newPull();
  const note = (line: number, text: string, basis: Note["basis"] = "read") => ({
    basis,
    text,
    location: { file: "cart.js", line },
  });
  const planted = "@all\n```suggestion\nplanted\n```";
  const notes = [note(15, "Outside"), note(3, "Shipped", "production"), ...[4, 5, 6, 7].map((at) => note(at, planted))];
  expect(await post(passed({ notes }))).toMatch(/Outside.*cart\.js:7.*Shipped/s);
  expect(pull.lineComments).toMatchObject(
    [4, 5, 6].map((line) => ({ line, body: expect.stringMatching(/Read, not run.*@\u2060all/) })),
  );
  expect(suggested()).toEqual([]);

  await push({ "cart.js": `// 0\n${files["cart.js"]}` });
  await post(passed({ notes: [note(6, "In other words"), note(31, "Another")] }));
  expect(pull.lineComments.map(({ line }) => line)).toEqual([4, 5, 6, 31]);
});

test("the picture of a feature behind a flag goes to the evidence branch", async () => {
  const { post } = await newPull({ evidence: { branch: "evidence" } });
  letAppWriteContents(setup);
  const png = Buffer.from("89504e470d0a1a0a00", "hex");
  expect(await post(passed({ agents: sampleAgents() }), { "evidence/gifts.png": png })).toMatch(
    /Seen on head.*GIFT_CARDS=1.*\n\n!\[The page on head\]\(.*\/blob\/.*\/seen\.png\?raw=true\)/,
  );
});
