import { printable } from "../../../lib/text.ts";
import { ava } from "./ava.ts";
import type { FailedTest, Format } from "./format.ts";
import { goTest } from "./go-test.ts";
import { jest } from "./jest.ts";
import { mocha } from "./mocha.ts";
import { nodeSpec } from "./node-spec.ts";
import { pytest } from "./pytest.ts";
import { tap } from "./tap.ts";
import { unittest } from "./unittest.ts";
import { vitest } from "./vitest.ts";

const formats: Format[] = [tap, nodeSpec, jest, vitest, mocha, ava, pytest, unittest, goTest];

const maxLineLength = 500;
const maxTests = 500;

export interface ReadTest extends FailedTest {
  /** The same in every run, on either side. */
  key: string;
  select: Format["select"];
}

/** Every format is tried, since one command may start several runners. */
export function readFailedTests(output: string): ReadTest[] {
  const lines = printable(output)
    .split("\n")
    .map((line) => line.slice(0, maxLineLength).trimEnd());
  const tests = new Map<string, ReadTest>();
  for (const { read, select } of formats) {
    for (const test of read(lines)) {
      const key = `${test.file ?? ""} ${test.name}`;
      if (tests.size < maxTests && !tests.has(key)) tests.set(key, { ...test, key, select });
    }
  }
  return [...tests.values()];
}
