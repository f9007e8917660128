import { expect, test } from "vitest";
import { Change } from "../change.ts";
import { namedPages, shortcutsIn } from "./source-hints.ts";

test("pages are found by their files and their routes", async () => {
  const files = {
    "public/about.html": "<!doctype html>",
    "public/row.html": "<tr></tr>",
    "templates/layout.html": "<!doctype html>",
    "app/(shop)/cart/page.tsx": "",
    "pages/posts/[id].tsx": "",
    "server.js": 'app.get("/reports", show); app.get("/api/items", list); app.get("/logout", out); cache.get("key")',
    "urls.py": 'path("polls/", index)',
    "main.go": 'mux.HandleFunc("GET /stats", stats)',
  };
  const sources = { head: { texts: async () => new Map(Object.entries(files)) } };
  expect(await namedPages({ sources, change: new Change("") })).toEqual([
    "/about.html",
    "/public/about.html",
    "/cart",
    "/reports",
    "/polls/",
    "/stats",
  ]);
});

test("shortcuts are read with their modifiers", () => {
  const source = `if (e.key === "?" && !e.ctrlKey) help();
    if ((e.metaKey || e.ctrlKey) && e.key.toLowerCase() === 'k') search();
    switch (e.key) { case " ": case "ArrowUp": case "pending": }`;
  expect(shortcutsIn(source)).toEqual(expect.arrayContaining(["?", "Control+k", "Space", "ArrowUp"]));
  expect(shortcutsIn(source)).not.toContain("pending");
});
