import { randomBytes } from "node:crypto";
import { UnsecuredJWT } from "jose";
import { expect, test } from "vitest";
import { Signer } from "./signer.ts";

const key = randomBytes(32);
const claims = { uid: "one", attempt: 1, role: "runner", run: "team/store" } as const;

test("a token is honoured by any signer with the same key, and by no other", async () => {
  const token = await new Signer(key).runApiToken(claims);
  expect(await new Signer(key).verifyRunApiToken(token)).toEqual(claims);
  expect(await new Signer(randomBytes(32)).verifyRunApiToken(token)).toBeUndefined();
});

test("an unsigned or altered token is refused", async () => {
  const signer = new Signer(key);
  const [header, , signature] = (await signer.runApiToken(claims)).split(".");
  const otherRun = Buffer.from(JSON.stringify({ ...claims, uid: "two" })).toString("base64url");
  for (const token of ["", new UnsecuredJWT(claims).encode(), `${header}.${otherRun}.${signature}`]) {
    expect(await signer.verifyRunApiToken(token)).toBeUndefined();
  }
});

test("derived secrets differ by run and by attempt", () => {
  const signer = new Signer(key);
  const ids = [claims, { uid: "one", attempt: 2 }, { uid: "two", attempt: 1 }];
  expect(new Set(ids.map((id) => signer.gatewayControlToken(id))).size).toBe(3);
  expect(ids.map((id) => signer.isSignature("evidence", id, signer.signature("evidence", claims)))).toEqual([
    true,
    false,
    false,
  ]);
});
