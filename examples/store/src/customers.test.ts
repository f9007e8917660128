import assert from "node:assert/strict";
import { test } from "node:test";
import { maxAddressLength, parseAddress } from "./customers.ts";

test("an address is tidied", () => {
  assert.equal(parseAddress("  12  Elm\nStreet "), "12 Elm Street");
});

test("an empty or overlong address is refused", () => {
  for (const input of ["", "  ", undefined, 12, "x".repeat(maxAddressLength + 1)]) {
    assert.throws(() => parseAddress(input), /Give an address/);
  }
});
