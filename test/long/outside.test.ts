import { expect, test } from "vitest";
import { mailerSource } from "../support/mailer.ts";
import { cli, configWith, createProject, serverSource } from "../support/project.ts";

const server = (tokenInLink) =>
  serverSource(
    {
      "GET /login": `const asked = { response_type: "code", client_id: "shop", redirect_uri: "http://localhost:3000/back" };
        response.writeHead(303, { location: "https://login.example/authorize?" + new URLSearchParams(asked) }).end()`,
      "GET /back": `const form = new URLSearchParams({ grant_type: "authorization_code", code: url.searchParams.get("code") });
        const { id_token } = await (await fetch("https://login.example/token", { method: "POST", body: form })).json();
        state.email = JSON.parse(Buffer.from(id_token.split(".")[1], "base64url")).email;
        html("Hello " + state.email)`,
      "POST /invite": `const token = process.env.SHORT_LINKS ? ${tokenInLink} : "secret";
        const links = '<a href="http://localhost:3000/">Shop</a> <a href="http://localhost:3000/join?t=' + token + '">Join</a>';
        await sendMail(state.email, "Your invitation", "Code 481516, since 2020. " + links);
        json({})`,
      "GET /join": `html(url.searchParams.get("t") === "secret" ? "Welcome" : "This link has expired")`,
      "GET /code": `json({ code: url.searchParams.get("is") })`,
    },
    mailerSource,
  );

const steps = [
  { request: "POST /invite" },
  { mail: "Ada@example.com", subject: "invitation", expect: { text: "Code" }, follow: true, save: { code: "code" } },
  { expect: { text: "Welcome" } },
  { request: "GET /code?is=${code}", expect: { json: { code: "481516" } } },
];

test("a user signs in at a mocked provider and follows a mailed link, which breaks only under a flag", async () => {
  const config = configWith([], {
    mocks: { "login.example": [{ oidc: {} }] },
    users: { ada: [{ visit: "/login" }, { click: "Continue as ada" }] },
    workflows: [
      { name: "flag on", as: "ada", env: { SHORT_LINKS: "1" }, steps },
      { name: "flag off", as: "ada", steps },
    ],
  });
  const project = await createProject(
    { "server.js": server('"secret"'), "trialrun.yaml": config },
    { "server.js": server('"sec"') },
  );
  const { report, out } = await project.run();
  expect(report.ran.workflows).toMatchObject([
    { name: "flag on", head: "failed", base: "passed" },
    { name: "flag off", head: "passed", base: "passed" },
  ]);
  expect(report.ran.mocks.map(({ host }) => host)).toEqual(["login.example", "SMTP"]);
  expect(report.notReached.filter(({ kind }) => kind === "unmocked-host")).toEqual([]);
  expect(report.findings).toMatchObject([{ blocking: true, expected: 'The page shows "Welcome"' }]);

  const replay = await cli(["replay", `${out}/${report.findings[0].reproduction}`, project.dir]);
  expect(replay.exitCode, replay.stdout + replay.stderr).toBe(1);
});

test.for([[[]], [["--no-isolation"]]])("a mail that goes to the wrong address is a finding %s", async ([flags]) => {
  const mailing = (to) => serverSource({ "POST /": `await sendMail("${to}", "Hi", "x"); json({})` }, mailerSource);
  const config = configWith([{ request: "POST /" }, { mail: "ada@example.com" }], { timeouts: { step: "1500ms" } });
  const project = await createProject(
    { "server.js": mailing("ada@example.com"), "trialrun.yaml": config },
    { "server.js": mailing("bob@example.com") },
  );
  expect((await project.run(flags)).report.findings).toMatchObject([
    { expected: "A mail is sent to ada@example.com", actual: 'The only unread mail is "Hi" to "bob@example.com"' },
  ]);
});
