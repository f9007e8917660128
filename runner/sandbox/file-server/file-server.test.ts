import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { fileServer } from "./file-server.ts";

test.for([
  ["/about", false, 200],
  ["/docs", false, 301],
  ["/docs/", false, 200],
  ["/cart", false, 404],
  ["/cart", true, 200],
  ["/gone.js", true, 404],
  ["/..%2fbeside.html", false, 404],
] as const)("GET %s (single page: %s) answers %i", async ([path, isSinglePage, status]) => {
  const dir = await mkdtemp(join(tmpdir(), "site-"));
  onTestFinished(() => rm(dir, { recursive: true }));
  await mkdir(join(dir, "site/docs"), { recursive: true });
  for (const file of ["beside.html", "site/index.html", "site/about.html", "site/docs/index.html"]) {
    await writeFile(join(dir, file), file);
  }
  const response = await fileServer(join(dir, "site"), isSinglePage).request(path);
  await response.text();
  expect(response.status).toBe(status);
});
