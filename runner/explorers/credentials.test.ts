import { expect, test } from "vitest";
import { knownCredentials } from "./credentials.ts";

const found = (files, env = {}) =>
  knownCredentials({
    services: { head: [{ env }] },
    sources: { head: { texts: async () => new Map(Object.entries(files)) } },
  });

test("a login in variables comes with its user, and a database's does not count", async () => {
  const env = { ADMIN_USER: "root", ADMIN_PASSWORD: "open-up", DB_PASSWORD: "postgres" };
  expect(await found({}, env)).toEqual([{ user: "root", password: "open-up" }]);
});

test("a PIN is a password with no user, and a circuit board's pin is none", async () => {
  const env = { PAD_PIN: "2468", LED_PIN: "17" };
  const readme = "Pin `node` to 22, and start with `-e APP_PIN=135790`.";
  expect(await found({ "README.md": readme }, env)).toEqual([{ password: "2468" }, { password: "135790" }]);
});

test.each([
  ["README.md", "- Username: `demo`\n- Password: `letmein`"],
  ["README.md", "Sign in as `demo` / `letmein`."],
  ["README.md", "Log in as `demo` with the password `letmein`."],
  ["README.md", "Log in with username **demo** and password **letmein**."],
  ["db/seed.js", 'addUser({ username: "demo", password: "letmein" });'],
])("reads %s: %s", async (path, text) => {
  expect((await found({ [path]: text }))[0]).toEqual({ user: "demo", password: "letmein" });
});
