import { shellWord } from "../../lib/shell.ts";
import type { ReadTest } from "./formats/formats.ts";

/**
 * A command that runs little more than this test. Added arguments go to the last program of `script`, which is what
 * `command` comes down to, so that program must be the test's runner.
 */
export function narrowCommand(command: string, script: string, test: ReadTest): string | undefined {
  const last = script.split("&&").at(-1)?.trim() ?? "";
  if (/[;|&<>#`\n]|\$\(/.test(last)) return undefined;
  const selection = test.select?.(test, last);
  if (!selection || selection.at(-1)?.startsWith("-")) return undefined;
  // pnpm and Yarn pass on what follows a script's name. npm takes it for itself.
  const separator = script !== command && command.startsWith("npm ") ? ["--"] : [];
  return [command, ...separator, ...selection.map(shellWord)].join(" ");
}
