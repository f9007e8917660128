import { expect, test } from "vitest";
import { sourcesOf } from "../../test/support/sources.ts";
import { isLocked } from "./locked.ts";

test.each([
  [{ "package.json": {}, "package-lock.json": {} }, true],
  [{ "api/package.json": {}, "yarn.lock": "" }, true],
  [{ "requirements/base.txt": "flask==3.0.0 --hash=sha256:00" }, true],
  [{ "package.json": {} }, false],
  [{ "requirements.txt": "flask==3.0.0" }, false],
  [{ "requirements/base.txt": "flask" }, false],
  [{ "requirements-dev.txt": "pytest" }, false],
  [{ "setup.py": "setup()" }, false],
])("whether %j is locked: %s", async (files, expected) => {
  expect(await isLocked((await sourcesOf(files)).head)).toBe(expected);
});
