import { expect, test } from "vitest";
import { modelFromEnvironment } from "./access.ts";

test("a key alone names no model", () => {
  expect(modelFromEnvironment({ OPENAI_API_KEY: "key", OPENAI_BASE_URL: "nonsense" })).toBeUndefined();
  expect(modelFromEnvironment({ OPENAI_API_KEY: "key", TRIALRUN_MODEL: " " })).toBeUndefined();
});

test("a model needs only a key, or only a server", () => {
  expect(modelFromEnvironment({ TRIALRUN_MODEL: "large", OPENAI_API_KEY: "key\n", OPENAI_BASE_URL: "" })).toEqual({
    name: "large",
    key: "key",
    tokenLimitField: "max_completion_tokens",
  });
  const baseUrl = "http://localhost:8080/v1";
  const env = { TRIALRUN_MODEL: "small", OPENAI_BASE_URL: baseUrl, TRIALRUN_TOKEN_LIMIT_FIELD: "max_tokens" };
  expect(modelFromEnvironment(env)).toEqual({ name: "small", baseUrl, tokenLimitField: "max_tokens" });
});

test.each([
  [{}, "needs OPENAI_API_KEY, or OPENAI_BASE_URL"],
  [{ OPENAI_BASE_URL: "localhost:8080" }, "OPENAI_BASE_URL must be an address"],
  [{ OPENAI_BASE_URL: "http://" }, "OPENAI_BASE_URL must be an address"],
  [{ OPENAI_BASE_URL: "http://me:secret@localhost/v1" }, "with no login in it"],
  [{ OPENAI_API_KEY: "key", TRIALRUN_TOKEN_LIMIT_FIELD: "limit" }, "max_completion_tokens or max_tokens"],
])("%j is bad usage", (env, message) => {
  expect(() => modelFromEnvironment({ TRIALRUN_MODEL: "small", ...env })).toThrow(
    expect.objectContaining({ reason: "BadUsage", message: expect.stringContaining(message) }),
  );
});
