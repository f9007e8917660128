import { expect, test } from "vitest";
import { carriedDecoys } from "../gateway/carried-decoys.ts";
import { decoyValue } from "../side/decoys.ts";
import { leakedDecoy } from "./leaked-decoy.ts";
import { exchange, observed } from "./test-support.ts";

const decoys = ["STRIPE_KEY", "MAIL_TOKEN"];
const secret = decoyValue("STRIPE_KEY");
const base64 = (text) => Buffer.from(text).toString("base64");
const inReply = (text) => leakedDecoy(observed({ decoys, exchanges: [exchange("GET /config", 200, text)] }));

test.each([
  ["plain", `{"key":"${secret}"}`],
  ["in capitals", secret.toUpperCase()],
  ["hex", Buffer.from(`key=${secret}`).toString("hex")],
  ["percent-encoded", Buffer.from(secret).toString("hex").replace(/../g, "%$&")],
  ...["", "a", "ab"].map((prefix) => [`base64 after "${prefix}"`, base64(`${prefix}${secret}:`)]),
  ["wrapped base64", base64(secret).replace(/.{10}/g, "$&\n")],
])("finds a decoy that is %s", (_, text) => {
  expect(inReply(text)).toMatchObject([{ title: "The secret STRIPE_KEY leaks into the reply to GET /config" }]);
});

test("a masked secret is no leak", () => {
  expect(inReply(`STRIPE_KEY is set: ${secret.slice(0, 8)}…${secret.slice(-4)}`)).toEqual([]);
});

function inCall(address, { headers = {}, body = "" } = {}) {
  const url = new URL(address);
  const carried = carriedDecoys({ url, headers: new Headers(headers), body: Buffer.from(body) }, decoys);
  return leakedDecoy(observed({ decoys, calls: [{ host: url.host, request: "POST /", decoys: carried }] }));
}

test("a secret may prove who is calling, and may go to its own service", () => {
  expect(inCall("https://pay.example/", { headers: { authorization: `Bearer ${secret}` } })).toEqual([]);
  expect(inCall(`https://pay.example/?api_key=${secret}`)).toEqual([]);
  expect(inCall("https://api.stripe.example/", { body: secret })).toEqual([]);
});

test("a secret in the body or the name of another host is a leak", () => {
  const leak = [{ title: "The secret STRIPE_KEY leaks into a call to tracker.example" }];
  expect(inCall("https://in.tracker.example/", { body: JSON.stringify({ config: { key: secret } }) })).toMatchObject(
    leak,
  );
  expect(inCall(`https://${secret.slice(0, 9)}.${secret.slice(9)}.tracker.example/`)).toMatchObject(leak);
});
