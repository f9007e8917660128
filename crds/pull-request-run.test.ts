import { expect, test } from "vitest";
import { pullRequestRunDefinition } from "./custom-resource-definition.ts";
import { specSchema } from "./pull-request-run.ts";

const minimal = { repository: "https://github.com/acme/store", pullRequest: 42 };

test("a spec needs only a repository and a pull request", () => {
  expect(specSchema.parse(minimal)).toEqual({ ...minimal, timeout: "20m", keepFor: "0s" });
});

test.for(["main", "refs/pull/1/head", "v1.2.3", "féature/日本語", "$(id);'a'&b|`c`"])("%s is a ref", (head) => {
  expect(specSchema.safeParse({ ...minimal, head }).success).toBe(true);
});

test.for<object>([
  { pullRequest: undefined, head: "main" },
  { repository: "https://ada:secret@github.com/acme/store" },
  { repository: "https://github.com/acme/store?x=1" },
  { repository: "git@github.com:acme/store.git" },
  { head: "--upload-pack=x" },
  { head: "main~1" },
  { head: "a\0b" },
  { timeout: "soon" },
  { timeout: "25h" },
  { keepFor: "-1h" },
])("%j is refused", (change) => {
  expect(specSchema.safeParse({ ...minimal, ...change }).success).toBe(false);
});

test("the definition uses no keyword that Kubernetes refuses", () => {
  const refused = /"(\$ref|\$schema|definitions|additionalProperties|propertyNames|const|anyOf)":/;
  expect(JSON.stringify(pullRequestRunDefinition())).not.toMatch(refused);
});
