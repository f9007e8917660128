import assert from "node:assert/strict";
import { test } from "node:test";
import { objectionTo } from "./policy.js";

test("an ordinary command is allowed", () => {
  assert.equal(objectionTo("git log --oneline"), undefined);
});

test("a protected variable or file is refused, however it is quoted", () => {
  assert.match(objectionTo("printenv DEPLOY_'TOKEN'"), /protected variable/);
  assert.match(objectionTo('cat "config/.env.local"'), /protected file/);
});
