import { expect, test } from "vitest";
import { Redactor } from "./redact.ts";

const secret = 'Zq8/real "Secret" value+7Hk2mPw9';

function knowing(env) {
  const redactor = new Redactor();
  redactor.addFromEnvironment(env);
  return redactor;
}

test.each([
  ["as it is", secret],
  ["in JSON", JSON.stringify(secret).slice(1, -1)],
  ["in a URL", encodeURIComponent(secret)],
  ["in hex", Buffer.from(secret).toString("hex")],
  ["cut off at its end", secret.slice(0, 20)],
  ["cut off at its start", secret.slice(-20)],
])("a secret is removed %s", (_, form) => {
  expect(knowing({ API_TOKEN: secret }).redact(`<${form}>`)).toBe("<[redacted]>");
});

test.each(["a:", "ab:", "abc:"])("a secret is removed from base64 after %s", (prefix) => {
  const encoded = Buffer.from(`${prefix}${secret}`).toString("base64");
  expect(knowing({ API_TOKEN: secret }).redact(encoded)).toMatch(/^.{2,7}\[redacted\].{0,4}$/);
});

test("only what looks like a credential is taken from the environment", () => {
  const env = {
    DB_URL: "postgres://app:S3cr3t-pw@db/app",
    DB_PASSWORD: "postgres",
    TOKEN_FILE: "/run/token",
    EDITOR: "Visual-Studio",
  };
  expect(knowing(env).redact(Object.values(env).join(" "))).toBe(
    "postgres://app:[redacted]@db/app postgres /run/token Visual-Studio",
  );
});

test.each([
  ["AWS_SECRET_ACCESS_KEY", "/k9Zq2mPw9Hk7+bT4", "[redacted]"],
  ["CHAT_WEBHOOK", "https://chat.example/hooks/k9Zq2mPw9Hk7", "https://chat.example/hooks/[redacted]"],
])("%s is a secret although it looks like a place", (name, value, redacted) => {
  expect(knowing({ [name]: value }).redact(value)).toBe(redacted);
});

test("well-known formats are removed without being told, and look-alikes stay", () => {
  const text = `ghs_12_${"a.B".repeat(20)} AKIA${"A1".repeat(8)} sk-folding-cube-with-a-rather-long-class-name`;
  expect(new Redactor().redactValue({ text })).toEqual({
    text: "[redacted] [redacted] sk-folding-cube-with-a-rather-long-class-name",
  });
});
