import { expect, test } from "vitest";
import { listening, specOf } from "../test-support.ts";
import { missingVariableIn } from "./missing.ts";
import { account } from "./values.ts";

const withExample = (example: string, code = "") =>
  specOf({ ".env.example": example, "server.js": `${code}\n${listening}` });

test("an example file gives values, and its placeholders become usable", () => {
  const { env, defaultPort } = withExample(
    "PORT=8080\nNODE_ENV=production\nPATH=/x\nSITE=http://localhost:${PORT} # here\nSESSION_SECRET=changeme\nMAIL_FROM=<you>",
  );
  expect(defaultPort).toBe(8080);
  expect(env).toEqual({
    PORT: "8080",
    SITE: "http://localhost:8080",
    SESSION_SECRET: expect.stringMatching(/^\w{64}$/),
    MAIL_FROM: account.email,
  });
});

test("secrets of outside services are decoys, unless they are public or switch something on", () => {
  const { decoys, env, guessed } = withExample(
    "STRIPE_SECRET_KEY=\nSMTP_PASSWORD=\nVITE_MAPS_KEY=abc\nSLACK_TOKEN=\nSENTRY_DSN=https://a@b.example/1",
    "if (process.env.SLACK_TOKEN) notify(); use(process.env.WEATHER_API_KEY)",
  );
  expect(decoys.toSorted()).toEqual(["SMTP_PASSWORD", "STRIPE_SECRET_KEY", "WEATHER_API_KEY"]);
  expect(env).toEqual({ VITE_MAPS_KEY: "abc" });
  expect(guessed?.leftOut.join()).toMatch(/SLACK_TOKEN/);
});

test("a login that exists only with a variable gets a known account", () => {
  const code = 'const { ADMIN_USER = "boss", ADMIN_PASSWORD, DB_PASSWORD: PASSWORD, API_TOKEN } = process.env;';
  expect(withExample("", code).env).toEqual({ ADMIN_USER: "boss", ADMIN_PASSWORD: account.password });
});

test("a list is no placeholder, and neither a PIN nor a key's passphrase is set", () => {
  const { env } = withExample('METHODS=["GET"]\nPAD_PIN=1234', "process.env.SSL_PASSPHRASE");
  expect(env).toEqual({ METHODS: '["GET"]' });
});

test("a database server is left out where the code does without", () => {
  const example = "DATABASE_URL=postgres://localhost/app";
  expect(withExample(example, 'process.env.DATABASE_URL || "file:a.db"').env).toEqual({});
  expect(specOf({ ".env.example": example, "app.py": 'os.environ["DATABASE_URL"]' }).env.DATABASE_URL).toMatch(
    /^sqlite:/,
  );
});

test("an untidy example file reads like a clean one", () => {
  const lines = [
    "Copy this file",
    "  ",
    "\texport  PORT = 8080\t# here",
    "\t# OLD=1",
    'BASE_URL="http://${DOMAIN:-localhost}:$PORT/#/" # there',
    "EMPTY= # none",
    "PRICE='$US 5'",
    "#LAST=1",
  ];
  expect(withExample(lines.join("\n")).env).toEqual({
    PORT: "8080",
    BASE_URL: "http://localhost:8080/#/",
    PRICE: "$US 5",
  });
});

test("a key that is meant for the page, or is no secret at all, is no decoy", () => {
  const { decoys } = withExample("GOOGLE_MAPS_API_KEY=\nCACHE_KEY=notes", "process.env.SSL_KEY");
  expect(decoys).toEqual([]);
});

test.for([
  ["KeyError: 'DBUSER'", "DBUSER"],
  ["ValidationError: 2 validation errors for Settings\napp_name\n  Field required [type=missing]", "APP_NAME"],
  ['"path": [\n      "REGION"\n    ],\n    "message": "Required"', "REGION"],
  ['{\n  "LOG_LEVEL": [\n    "Invalid input: expected string, received undefined"', "LOG_LEVEL"],
  ["KeyError: 'title'", undefined],
])("the log %j asks for %s", ([log = "", name]) => {
  expect(missingVariableIn(log)).toBe(name);
});
