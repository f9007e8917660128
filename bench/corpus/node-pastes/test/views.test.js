import assert from "node:assert/strict";
import { test } from "node:test";
import { escapeHtml, preview } from "../views.js";

test("escapes markup", () => {
  assert.equal(escapeHtml('<a href="x">'), "&#60;a href=&#34;x&#34;&#62;");
});

test("a preview is the first line", () => {
  assert.equal(preview("one\ntwo"), "one");
});

test("a long preview is cut", () => {
  assert.equal(preview("abcdefgh", 4), "abcd…");
});
