import { expect, test } from "vitest";
import { createProject } from "../support/project.ts";
import { notesApi } from "./api-app.ts";

const config = {
  services: { web: { start: "node server.js" } },
  explore: { skip: ["crawler", "faults", "tests"] },
  timeouts: { watch: "0", shrink: "0", explore: "5m" },
};

async function runWith(edits: [from: string, to: string][]) {
  const changed = edits.reduce((source, [from, to]) => {
    expect(source).toContain(from);
    return source.replace(from, to);
  }, notesApi);
  const project = await createProject({ "server.js": notesApi, "trialrun.yaml": config }, { "server.js": changed });
  return (await project.run()).report;
}

test("the probes sign up, and find faults that only a comparison, an odd record or a burst shows", async () => {
  const report = await runWith([
    ["body.done ?? note.done", "body.done || note.done"],
    ["note.tag === tag", "tag === tag"],
    ["if (!isKnown)", 'if (!isKnown && request.method !== "DELETE")'],
    ['"GET") return [200, note]', '"GET") return [200, { ...note, words: note.text.split(" ").length }]'],
    ["  passwords.set(body.email", "  await sleep(100);\n  passwords.set(body.email"],
  ]);
  expect(
    report.findings
      .filter(({ blocking }) => blocking)
      .map(({ title }) => title)
      .sort(),
  ).toEqual([
    "DELETE /notes/{id} now serves a request with no login",
    "GET /notes/:id answers 500",
    'PATCH /notes/{id} no longer sets "done"',
    "POST /signup accepts too many requests that come at once",
    'The option "tag" of GET /notes no longer has an effect',
  ]);
});

test("a stricter rule, a renamed field, an envelope with paging and a removed route block nothing", async () => {
  const report = await runWith([
    [
      "  const note = { id",
      '  if (body.title.length < 10) return [422, { error: "title needs at least 10 characters" }];\n  const note = { id',
    ],
    ["text: body.text", "content: body.content"],
    ["[200, shown]", "[200, { items: shown.slice(0, 2), limit: 2 }]"],
    ['  if (request.method === "GET" && url.pathname === "/stats") return [200, { count: notes.length }];\n', ""],
  ]);
  expect(report).toMatchObject({ verdict: "Passed", findings: [] });
  expect(JSON.stringify(report.differences)).toContain("title needs at least 10 characters");
});
