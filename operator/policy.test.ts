import { expect, test } from "vitest";
import { refuseRepository, refuseSide } from "./policy.ts";
import { someSettings, someSideRequest } from "./test-support.ts";

const { policy } = someSettings();

test.for([
  "https://git.example/acme/store",
  "https://GIT.example:443/Acme/store.git/",
  "https://git.example/acme/.github",
])("the team may run %s", (repository) => expect(refuseRepository(policy, "team", repository)).toBeUndefined());

test.for([
  ["other", "https://git.example/acme/store"],
  ["team", "https://git.example/rival/store"],
  ["team", "https://git.example/acme/../rival/store"],
  ["team", "https://git.example/acme/..git"],
  ["team", "https://git.example/acme/...git"],
  ["team", "https://git.example/acme/store/deeper"],
  ["team", "https://git.example.invalid/acme/store"],
  ["team", "http://git.example/acme/store"],
  ["team", "https://git.example:99999/acme/store"],
])("namespace %s may not run %s", ([namespace = "", repository = ""]) => {
  expect(refuseRepository(policy, namespace, repository)?.reason).toBe("RepositoryNotAllowed");
});

test("one rule must allow both the namespace and the repository", () => {
  const access = ["a", "b"].map((team) => ({ namespaces: [team], repositories: [`https://git.example/${team}/*`] }));
  expect(refuseRepository({ ...policy, access }, "a", "https://git.example/b/app")).toBeDefined();
});

test("images are allowed by pattern, and the toolchain always", () => {
  const settings = someSettings({ policy: { images: ["mirror.example/**", "postgres:*"] } });
  const reasonFor = (image: string) => refuseSide(settings, someSideRequest({ image }))?.reason;
  expect(["mirror.example/a/b:1", "postgres:17", settings.sandbox.toolchainImage].map(reasonFor)).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
  expect(reasonFor("postgres:5000/other")).toBe("ImageNotAllowed");
  expect(reasonFor("mirror.example.invalid/a")).toBe("ImageNotAllowed");
});

test.for([
  [{ cpu: "4000m", memory: "8192Mi" }, undefined],
  [{ cpu: "4.001" }, "ResourcesNotAllowed"],
  [{ memory: "8193Mi" }, "ResourcesNotAllowed"],
] as const)("sizes are compared across units: %j", ([resources, reason]) => {
  expect(refuseSide(someSettings(), someSideRequest({ name: "db" }, { resources }))?.reason).toBe(reason);
});
