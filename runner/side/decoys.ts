import { sha256 } from "../../lib/hash.ts";
import type { SupervisorClient } from "../supervisor/client.ts";
import type { Env } from "./layer-env.ts";

/** Every side has these, so that an app which gives away its whole environment or folder shows it. */
export const standardDecoy = "TRIALRUN_SECRET_KEY";
export const decoyFile = ".env.secret";

/** The same in every run, so that a reproduction holds. Lower-case letters and digits, so that it survives a DNS name. */
export const decoyValue = (name: string): string => `decoy${sha256(name).slice(0, 22)}`;

export const decoyEnv = (decoys: string[]): Env =>
  Object.fromEntries(decoys.filter((name) => name !== decoyFile).map((name) => [name, decoyValue(name)]));

/** It leaves a file of the project's own alone, and a link too, which may lead anywhere. */
export async function plantDecoyFile(supervisor: SupervisorClient, dir: string): Promise<void> {
  const command = `[ -e ${decoyFile} ] || [ -L ${decoyFile} ] || echo SECRET_KEY=${decoyValue(decoyFile)} > ${decoyFile}`;
  await supervisor.run({ command, dir, env: {} }, 10_000);
}

/** A decoy as it looks inside a longer text: plain, in hex, and in base64 at each of the three alignments. */
function formsOf(value: string): string[] {
  const base64 = [0, 1, 2].map((skipped) => Buffer.from(value.slice(skipped, skipped + 24)).toString("base64"));
  const urlSafe = base64.map((form) => form.replaceAll("+", "-").replaceAll("/", "_"));
  return [value, Buffer.from(value).toString("hex"), ...base64, ...urlSafe].map((form) => form.toLowerCase());
}

/** Which of these decoys a text holds. Wrapped lines, DNS labels and percent signs do not hide one. */
export function decoysIn(text: string, names: string[]): string[] {
  if (text.length < 24) return [];
  const plain = text
    .replace(/%([0-7][0-9a-f])/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)))
    .replace(/[\s.]+/g, "")
    .toLowerCase();
  return names.filter((name) => formsOf(decoyValue(name)).some((form) => plain.includes(form)));
}
