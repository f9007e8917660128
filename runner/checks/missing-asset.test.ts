import { expect, test } from "vitest";
import { assetIn, missingAsset } from "./missing-asset.ts";

const origin = "http://localhost:3000";
const asked = (resourceType, path, result = 404, type = "text/plain") => ({
  resourceType,
  url: origin + path,
  result,
  headers: {},
  reply: { headers: { "content-type": type } },
});
const failuresOf = (exchanges, brokenImages = []) => missingAsset({ exchanges, page: { brokenImages } });

test("a script is missing when it answers 404, or with the app's page", () => {
  const failures = failuresOf([asked("script", "/a.js"), asked("stylesheet", "/b.css", 200, "text/html")]);
  expect(failures.map(({ actual }) => actual)).toEqual([
    "GET /a.js answers 404",
    "GET /b.css answers with an HTML page",
  ]);
  expect(failures.map(({ title }) => assetIn(title))).toEqual(["a.js", "b.css"]);
});

test.each([
  ["/assets/index-Bq3x_9aZ.js", "/assets/index-DkLmnoPq.js"],
  ["/main.4f9a01bc77de.js?v=1", "/static/main.aa01b2c3d4e5.js?v=2"],
])("%s and %s are one miss", (...paths) => {
  const [first, second] = paths.map((path) => failuresOf([asked("script", path)])[0].key);
  expect(first).toBe(second);
});

test("what a page does well without is no failure", () => {
  const exchanges = [
    asked("image", "/favicon.png"),
    asked("script", "/_vercel/insights/script.js"),
    asked("fetch", "/api/me"),
    asked("font", "/inter.woff2"),
    asked("font", "/inter.woff", 200),
    asked("image", "/replaced.png"),
    asked("image", "/typed"),
  ];
  expect(failuresOf(exchanges, [`${origin}/favicon.png`, `${origin}/typed`])).toEqual([]);
  expect(failuresOf([asked("image", "/logo.png")], [`${origin}/logo.png`])).toHaveLength(1);
});

test("a style sheet of the app that the browser refuses is missing, once", () => {
  const refused = (url) => ({
    text: `Refused to apply style from '${url}' because its MIME type ('text/html') is not a supported stylesheet MIME type`,
  });
  const seen = {
    page: { url: `${origin}/a` },
    console: [refused(`${origin}/site.css`), refused("http://cdn.test/b.css")],
  };
  expect(missingAsset(seen).map(({ title }) => title)).toEqual(["The stylesheet site.css is missing"]);
  expect(missingAsset({ ...seen, exchanges: [asked("stylesheet", "/site.css")] })).toHaveLength(1);
});
