import { expect, test } from "vitest";
import { createProject, serverSource } from "../support/project.ts";

const form = `<a href="/">Sign in</a><h1>Sign in</h1>
<form method="post" action="/login">
  <input name="user" placeholder="Your name">
  <label>Size <select name="size"><option value="s">Small</option><option value="l">Large</option></select></label>
  <label><input type="checkbox" name="gift"> Gift</label>
  <label><input type="checkbox" name="news" checked> News</label>
  <button>Sign in</button>
</form>
<p hidden>Secret</p>
<button data-testid="ask" onclick="confirm('Sure?') && setTimeout(() => this.after('Confirmed'), 200)">Ask</button>
<span id="plain" onclick="fetch('/me', { headers: { authorization: 'Bearer page' } })">Load</span>
<a href="/me" target="_blank">Profile</a>`;

const server = serverSource({
  "GET /": `html(${JSON.stringify(form)})`,
  "POST /login": `response.writeHead(303, { location: "/me", "set-cookie": "who=" + encodeURIComponent(body) + "; HttpOnly; Secure" }).end()`,
  "GET /me": `json({ cookie: decodeURIComponent(request.headers.cookie), auth: request.headers.authorization, host: request.headers.host })`,
  "POST /notes": `fs.appendFileSync("notes.txt", body.text + "\\n"); json({ notes: fs.readFileSync("notes.txt", "utf8").trim().split("\\n") }, 201)`,
  "POST /remember": "state.seeded = true; json({})",
  "GET /remembered": "json({ seeded: state.seeded })",
  "POST /seat": "const status = state.taken ? 409 : 201; state.taken = true; json({}, status)",
});

async function outcomesOf(services, workflows, files = {}) {
  const config = {
    timeouts: { watch: "0", explore: "0" },
    services,
    workflows: Object.entries(workflows).map(([name, steps]) => ({ name, steps })),
  };
  const project = await createProject({ "server.js": server, "trialrun.yaml": config, ...files }, { "a.txt": "a" });
  const { report } = await project.run();
  expect(report.findings).toEqual([]);
  return Object.fromEntries(
    report.ran.workflows.filter(({ origin }) => origin === "base").map(({ name, head }) => [name, head]),
  );
}

const allPassed = (workflows) => Object.fromEntries(Object.keys(workflows).map((name) => [name, "passed"]));

test("every kind of step works, and each workflow starts from the seeded data", async () => {
  const addNote = {
    request: "POST /notes",
    json: { text: "it's $(new)" },
    expect: { status: 201 },
    save: { note: "json.notes[1]" },
  };
  const checkNotes = { run: 'test "$(wc -l < notes.txt)" -eq 2 && echo ${note}', expect: { stdout: "it's $(new)" } };
  const workflows = {
    "a form, whose cookie requests then have": [
      { visit: "/" },
      { expect: { noText: "Secret" } },
      { fill: "Your name", value: "ada" },
      { select: "Size", value: "Large" },
      { check: "Gift" },
      { uncheck: { role: "checkbox", name: "News" } },
      { click: "Sign in" },
      { expect: { url: "/me" } },
      { request: "GET /me", expect: { json: { cookie: "who=user=ada&size=l&gift=on", host: "localhost:8080" } } },
    ],
    "a request's cookie, which the browser then has": [
      { request: "POST /login", form: { user: "bo" }, expect: { status: 303 } },
      { visit: "/me" },
      { expect: { text: "user=bo" } },
    ],
    "keys, dialogs, tokens and new windows": [
      { visit: "/" },
      { click: { testId: "ask" } },
      { expect: { text: "Confirmed" } },
      { click: "Load" },
      { request: "GET /me", expect: { json: { auth: "Bearer page" } } },
      { fill: { css: "[name=user]" }, value: "cy" },
      { press: "Enter" },
      { expect: { text: "user=cy" } },
      { visit: "/" },
      { click: "Profile" },
      { expect: { url: "/me" } },
    ],
    "data is written": [addNote, checkNotes],
    "and is gone again": [addNote, checkNotes],
    "requests at once": [
      { parallel: [{ request: "POST /seat" }, { request: "POST /seat" }], expect: { statuses: [409, 201] } },
    ],
    "standard input": [
      { wait: "10ms" },
      { run: "tr a-z A-Z; exit 3", stdin: "abc", expect: { exitCode: 3, stdout: "ABC" } },
    ],
  };
  const web = { start: "node server.js", port: 8080, ready: "/me", seed: "echo seeded > notes.txt" };
  expect(await outcomesOf({ web }, workflows)).toEqual(allPassed(workflows));
});

test("a seed that fills only the server's memory is run again after each reset", async () => {
  const steps = [{ request: "GET /remembered", expect: { json: { seeded: true } } }];
  const seed = `node -e 'fetch("http://localhost:" + process.env.PORT + "/remember", { method: "POST" })'`;
  const workflows = { first: steps, second: steps };
  expect(await outcomesOf({ web: { start: "node server.js", seed } }, workflows)).toEqual(allPassed(workflows));
});

test("services start in order, find each other by name, and one that ignores PORT is found", async () => {
  const files = {
    "api/api.js": serverSource({ "GET /price": "json({ price: 5 })" }),
    "front.js": `fetch("http://api:4000/price").then((r) => r.text()).then((text) => require("http").createServer((_, r) => r.end(text)).listen(5555))`,
  };
  const services = {
    web: { start: "node front.js", needs: ["api"] },
    api: { dir: "api", start: "node api.js", port: 4000 },
  };
  const price = { expect: { json: { price: 5 } } };
  const workflows = {
    both: [
      { request: "GET /", ...price },
      { request: "GET /price", service: "api", ...price },
    ],
  };
  expect(await outcomesOf(services, workflows, files)).toEqual(allPassed(workflows));
});
