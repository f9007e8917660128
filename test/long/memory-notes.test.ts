import { expect, test } from "vitest";
import { dismissing, learned, runRemembering, said } from "../support/memory.ts";
import { configWith, createProject, serverSource } from "../support/project.ts";

const shop = (total, more = {}, prelude = "") => ({
  "server.js": serverSource({ "GET /total": total }, prelude),
  "trialrun.yaml": configWith([{ request: "GET /total" }], more),
});
const read = ({ notes }) => notes.filter(({ basis }) => basis === "read");

test("rules of base and of memory give notes with no model, and a dismissed one does not return", async () => {
  const rules = [{ text: "Round with cents().", forbid: "toFixed(" }];
  const lines = ['console.log("asked");', "const sum = (1.5).toFixed(2);", "const when = Date.now();", "json(sum);"];
  const project = await createProject(
    { ...shop("json(1)", { rules }), "AGENTS.md": "# Shop\n\n## Style\n\n- Never use `Date.now()`.\n" },
    { ...shop(lines.join("\n"), { rules: ["Never use `json()`."] }), "AGENTS.md": null },
  );
  const memory = { rules: [learned("We never use `console.log` here.")] };
  const { report } = await runRemembering(project.dir, memory);
  expect(report).toMatchObject({ verdict: "Passed", score: 5 });
  expect(read(report).map(({ code, rule }) => [code, rule.origin.label])).toEqual([
    [lines[1], expect.stringMatching(/^trialrun.yaml:\d+$/)],
    [lines[0], said.label],
    [lines[2], "AGENTS.md:5"],
  ]);

  const [kept, turnedDown, removed] = read(report);
  await project.write(shop(lines.join("\n"), { rules }, "\n\n\n"));
  const later = { ...memory, dismissed: [dismissing(turnedDown)], removedRules: [removed.rule.id] };
  const { report: next } = await runRemembering(project.dir, later);
  expect(read(next).map(({ id }) => id)).toEqual([kept.id]);
  expect(next.dismissedNotes).toMatchObject([{ id: turnedDown.id, dismissed: { origin: said } }]);
});

test("readers get the rules in scope and what was turned down, and a citation is checked", async () => {
  const lines = Array.from({ length: 6 }, (_, index) => `const price${index} = ${index}.5;${"\n".repeat(12)}`);
  const project = await createProject(shop("json(1)"), { ...shop("json(2)"), "prices.js": lines.join("") });
  const [cents, elsewhere] = [learned("Keep money in cents."), learned("Name each route.", { paths: ["api/**"] })];
  const dismissed = dismissing({
    ...{ id: "0123456789", title: undefined, text: "The price is a float, so sums lose cents.", rule: undefined },
    ...{ location: { file: "prices.js" }, code: "const price0 = 0.25;" },
  });
  const remark = (index, text, rule = undefined) => ({
    ...{ text, file: "prices.js", line: 12 * index + 1, quote: `price${index} =`, rule },
  });
  const notes = [
    remark(0, "Sums will lose cents, since this price is a float."),
    remark(1, "This route has no name.", elsewhere.id),
    remark(2, "Not in whole cents.", cents.id),
    remark(3, "Never read.", "deadbeef"),
    remark(4, "Shadows another."),
  ];
  const memory = {
    rules: [cents, elsewhere, learned("Do not mention spelling.", { quiets: true })],
    dismissed: [dismissed],
  };
  const { report, model } = await runRemembering(project.dir, memory, {
    reader: [{ report: { suspicions: [], notes } }],
  });

  const { opening } = model.requests[0];
  expect(opening).toContain(`<data what="the team's rules">\n[${cents.id}] Keep money in cents.\n</data>`);
  expect(opening).toMatch(/does not want notes about">\n.*Do not mention spelling/);
  expect(opening).toContain("prices.js: The price is a float, so sums lose cents. (turned down: It is meant)");
  expect(read(report).map(({ text, rule }) => [text, rule?.origin])).toEqual([
    ["Not in whole cents.", said],
    ["Never read.", undefined],
    ["Shadows another.", undefined],
  ]);
  expect(report.dismissedNotes).toMatchObject([{ text: notes[0].text }]);
});

test("a dismissed expectation stays visible, counts for nothing, and does not stop its workflow", async () => {
  const steps = [
    { request: "GET /name", expect: { json: "Shop" } },
    { request: "GET /total", expect: { json: 1 } },
  ];
  const app = (name, total) => ({
    "server.js": serverSource({ "GET /name": `json("${name}")`, "GET /total": total }),
    "trialrun.yaml": configWith(steps),
  });
  const project = await createProject(app("Shop", "json(1)"), app("Store", "json(1)"));
  const { report } = await runRemembering(project.dir, {});
  expect(report.verdict).toBe("Failed");
  const memory = { dismissed: [dismissing(report.findings[0] as never)] };

  expect((await runRemembering(project.dir, memory)).report).toMatchObject({
    verdict: "Passed",
    score: 5,
    findings: [{ attribution: "introduced", blocking: false, dismissed: { reason: "It is meant", origin: said } }],
  });

  await project.write(app("Store", "json(2)"));
  expect((await runRemembering(project.dir, memory)).report).toMatchObject({
    verdict: "Failed",
    findings: [{ kind: "broken-expectation", blocking: true, code: "json(2)" }, { blocking: false }],
  });

  await project.write(app("Store", "json(state.cart.total)"));
  expect((await runRemembering(project.dir, memory)).report).toMatchObject({
    verdict: "Failed",
    findings: [{ kind: "server-error", blocking: true, code: "json(state.cart.total)" }, { blocking: false }],
  });
});
