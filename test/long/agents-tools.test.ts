import { expect, test } from "vitest";
import { perform, runWithModel, suspecting } from "../support/agents.ts";
import { configWith, createProject, serverSource } from "../support/project.ts";

test("an agent sees a moved file, the failure after many long replies, a reply's headers and the end of a long page", async () => {
  const server = serverSource({
    "GET /": `html("<p>A line of the menu</p>".repeat(600) + "<button>Pay at the end</button>");`,
    "GET /long": 'json("x".repeat(3000));',
    "POST /orders": 'response.writeHead(201, { location: "/orders/7" }).end();',
  });
  const { dir } = await createProject(
    { "server.js": server, "pages/old.html": "<p>Us</p>", "trialrun.yaml": configWith([{ request: "GET /long" }]) },
    { "pages/old.html": null, "pages/new.html": "<p>Us</p>" },
  );
  const longReplies = Array(15).fill({ request: "GET /long" });

  const { model } = await runWithModel(dir, {
    reader: [{ search: { regex: "Us", glob: "pages" } }, ...suspecting("Orders fail")],
    investigator: [
      perform(...longReplies, { request: "POST /orders", expect: { status: 200 } }),
      perform({ request: "GET /long", expect: { status: 500 } }),
      perform({ visit: "/" }),
      { look: { from: 12_000 } },
      { try_on_base: {} },
    ],
  });

  expect(model.requests[0].opening).toContain("pages/new.html\nmoved from pages/old.html");
  expect(model.resultsOf("reader")[0]).toContain("pages/new.html:1");
  const [many, refused, start, end, onBase] = model.resultsOf("investigator");
  expect(many).toMatch(/FAILED.*location: \/orders\/7/s);
  expect(refused).toContain("what should be true");
  expect([start, end].map((part) => part.includes("Pay at the end"))).toEqual([false, true]);
  expect(onBase).toContain("A line of the menu");
});
