import { expect, test } from "vitest";
import { bypasses, proxyingFrom, unusableProxyVariables } from "./proxy.ts";
import { basicLogin } from "./token.ts";

test.for([
  ["acme.example", "https://acme.example", true],
  ["acme.example", "https://git.acme.example.", true],
  [".ACME.example", "https://git.acme.example", true],
  ["*.acme.example", "https://git.acme.example", true],
  ["acme.example", "https://notacme.example", false],
  ["acme.example", "https://acme.example.other.example", false],
  ["acme.example:443", "https://acme.example", true],
  ["acme.example:443", "http://acme.example", false],
  ["192.0.2.0/24", "http://192.0.2.7:81", true],
  ["192.0.2.0/24", "http://198.51.100.7", false],
  ["192.0.2.0/24", "http://[2001:db8::1]", false],
  ["2.7", "http://192.0.2.7", false],
  ["2001:db8::/32", "http://[2001:db8::1]", true],
  ["[2001:db8::1]:81", "http://[2001:db8:0::1]:81", true],
  ["*", "https://acme.example", true],
  ["other.example", "http://localhost:3000", true],
  ["other.example", "http://127.0.0.2", true],
  ["other.example", "http://[::1]", true],
] as const)("with %s listed, %s is direct: %s", ([entry, url, isDirect]) => {
  expect(bypasses([entry], new URL(url))).toBe(isDirect);
});

test("the variables are read as curl reads them", () => {
  const env = {
    https_proxy: "a%40b:c%3Ad@one.example:3128",
    HTTPS_PROXY: "two.example",
    ALL_PROXY: "https://all.example",
  };
  const serverFor = (url: string) =>
    proxyingFrom({ ...env, NO_PROXY: "a.example, b.example" })?.serverFor(new URL(url));
  expect(serverFor("https://c.example")).toEqual({
    origin: "http://one.example:3128",
    authorization: basicLogin("a@b", "c:d"),
  });
  expect(serverFor("http://c.example")).toEqual({ origin: "https://all.example" });
  expect(serverFor("https://b.example")).toBeUndefined();
});

test("a variable that names no HTTP proxy is left out, and told", () => {
  const env = { ALL_PROXY: "socks5://one.example", http_proxy: "http://[", HTTPS_PROXY: "" };
  expect(proxyingFrom(env)).toBeUndefined();
  expect(unusableProxyVariables(env)).toEqual(["HTTP_PROXY", "ALL_PROXY"]);
});
