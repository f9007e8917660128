import { expect, test } from "vitest";
import { apiUrlOf, tokenFor } from "./host.ts";

const enterprise = "https://git.example/api/v3";

test.each([
  ["https://github.com", {}, "https://api.github.com"],
  ["https://github.com-work", {}, "https://api.github.com"],
  ["https://github.com", { GITHUB_API_URL: enterprise }, "https://api.github.com"],
  ["https://github.com", { GITHUB_API_URL: "http://127.0.0.1:81/" }, "http://127.0.0.1:81"],
  ["https://git.example", {}, enterprise],
  ["https://git.example", { GITHUB_API_URL: "https://git.example:8443/api/v3" }, "https://git.example:8443/api/v3"],
  ["https://acme.ghe.com", { GITHUB_API_URL: "nonsense" }, "https://api.acme.ghe.com"],
  [undefined, { GITHUB_API_URL: "https://api.github.com" }, undefined],
])("finds the API of %s with %o", (site, env, apiUrl) => {
  expect(apiUrlOf(site === undefined ? undefined : new URL(site), env)).toBe(apiUrl);
});

test.each([
  ["https://api.github.com", { GITHUB_TOKEN: "a" }, "a"],
  ["https://api.github.com", { GITHUB_TOKEN: "a", GH_TOKEN: "b\n", GH_ENTERPRISE_TOKEN: "c" }, "b"],
  ["https://api.github.com", { GITHUB_TOKEN: "a", GITHUB_API_URL: enterprise }, undefined],
  ["https://api.github.com", { GH_TOKEN: "a", GH_HOST: "git.example" }, undefined],
  [enterprise, { GITHUB_TOKEN: "a", GH_ENTERPRISE_TOKEN: "c" }, undefined],
  [enterprise, { GITHUB_TOKEN: "a", GITHUB_API_URL: enterprise }, "a"],
  [enterprise, { GH_TOKEN: "a", GH_ENTERPRISE_TOKEN: "c", GH_HOST: "git.example" }, "c"],
  ["http://git.example/api/v3", { GH_TOKEN: "a", GH_HOST: "git.example" }, undefined],
])("gives %s only a token that is for it, of %o", (apiUrl, env, token) => {
  expect(tokenFor(apiUrl, env)).toBe(token);
});
