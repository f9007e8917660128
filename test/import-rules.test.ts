import { copyFile, mkdir, symlink, writeFile } from "node:fs/promises";
import { dirname, join, relative, resolve } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { temporaryFolder } from "./support/project.ts";

const mayImport = {
  lib: [],
  crds: ["lib"],
  runner: ["lib", "crds"],
  report: ["lib", "crds"],
  "operator/controller": ["lib", "crds", "report"],
  cli: ["lib", "crds", "runner", "report"],
};

test("the linter lets imports point one way only", async () => {
  const dir = await temporaryFolder();
  for (const file of ["biome.json", ".gitignore", "package.json"]) await copyFile(file, join(dir, file));
  await symlink(resolve("node_modules"), join(dir, "node_modules"));
  const parts = Object.keys(mayImport);
  const forbidden = [];
  for (const from of parts) {
    for (const to of parts.filter((part) => part !== from)) {
      for (const folder of [from, `${from}/deep/er`]) {
        const file = `${folder}/to-${to.replace("/", "-")}.ts`;
        await mkdir(dirname(join(dir, file)), { recursive: true });
        await writeFile(join(dir, file), `export { a } from "${relative(folder, to)}/a.ts";\n`);
        if (!mayImport[from].includes(to)) forbidden.push(file);
      }
    }
  }
  const args = ["lint", "--only=style/noRestrictedImports", "--reporter=github", "--max-diagnostics=none"];
  const { stdout } = await execa(resolve("node_modules/.bin/biome"), args, { cwd: dir, reject: false });
  const refused = [...stdout.matchAll(/^::error .*?file=([^,]+)/gm)].map(([, file]) =>
    relative(dir, resolve(dir, file)),
  );
  expect(refused.sort()).toEqual(forbidden.sort());
});
