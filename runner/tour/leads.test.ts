import { expect, test } from "vitest";
import { runChecks } from "../checks/checks.ts";
import { exchange, observed } from "../checks/test-support.ts";
import { newEpisode } from "./episode.ts";
import { Leads } from "./leads.ts";

const thrown = "TypeError: Cannot read properties of null (reading 'title')";
const refused = [{ from: "server", host: "rates.example", request: "GET /", outcome: "unmocked", status: 502 }];

/** Each row is a request, then head's and base's answer: a status, what was logged, and the outbound calls. */
function leadsOf(...rows) {
  const leads = new Leads();
  for (const [request, ...answers] of rows) {
    const [head, base] = answers.map(([status, text = "", calls = []]) => {
      const observation = observed({
        step: { request },
        exchanges: [exchange(request, status)],
        output: [{ text }],
        calls,
      });
      return { observation, failures: runChecks(observation) };
    });
    leads.note(newEpisode(request, "api", 1), { head, base });
  }
  return leads;
}
const titles = (leads) => leads.map(({ title }) => title);

test("a route that fails on both sides for one input can still be broken for another", () => {
  const leads = leadsOf(
    ["POST /a", [500, thrown], [500, thrown]],
    ["POST /a", [500, "Error: no table"], [201]],
    ["GET /b", [200], [500]],
  );
  expect([leads.ofHead, leads.shared, leads.ofBase].map(titles)).toEqual([
    ["POST /a answers 500"],
    ["POST /a answers 500"],
    ["GET /b answers 500"],
  ]);
});

test("an old error on a renamed route is neither new nor mended", () => {
  const leads = leadsOf(["POST /v2/notes", [500, thrown], [404]], ["POST /notes", [404], [500, thrown]]);
  expect([leads.ofHead, leads.ofBase]).toEqual([[], []]);
  expect(titles(leadsOf(["POST /v2/notes", [500, thrown], [404]]).ofHead)).toEqual(["POST /v2/notes answers 500"]);
});

test("a new route that is not set up, or needs a host that has no mock, is no lead", () => {
  expect(leadsOf(["GET /beta", [501], [404]], ["GET /rates", [500, "", refused], [404]]).ofHead).toEqual([]);
});

test("a 502 after an outage that base hid may be meant, and a 500 is not", () => {
  const { ofHead } = leadsOf(
    ["GET /a", [502, "", refused], [200, "", refused]],
    ["GET /b", [500, "", refused], [200, "", refused]],
  );
  expect(ofHead.map(({ title, intent }) => [title, intent])).toEqual([
    ["GET /b answers 500", undefined],
    ["GET /a answers 502", "502 may be meant to pass on the failure of rates.example"],
  ]);
});

test("each error comes once before any comes again", () => {
  const leads = leadsOf(
    ["GET /a", [500, thrown], [200]],
    ["GET /b", [500, thrown], [200]],
    ["GET /c", [500, "Error: no table"], [200]],
  );
  expect(titles(leads.ofHead)).toEqual(["GET /a answers 500", "GET /c answers 500", "GET /b answers 500"]);
});
