import { expect, onTestFinished } from "vitest";
import { startModel } from "./model.ts";
import { runOn } from "./project.ts";

/** `trialrun run` with a scripted model, every request of which must be sound. */
export async function runWithModel(dir, scripts, { args = [], env = {} } = {}) {
  const model = await startModel(scripts);
  onTestFinished(model.close);
  const result = await runOn(dir, args, { env: { ...model.env, ...env } });
  expect(model.faults).toEqual([]);
  return { ...result, model };
}

export const suspecting = (...suspicions) => [
  { report: { suspicions: suspicions.map((what) => (typeof what === "string" ? { what } : what)) } },
];

/** Each investigator's turns, by its suspicion. */
export const bySuspicion = (scripts) => (opening) =>
  scripts[Object.keys(scripts).find((what) => opening.includes(`\n${what}\n`))];

export const perform = (...steps) => ({ perform: { steps } });
export const conclude = (result, title = undefined) => ({ conclude: { result, title } });
export const patch = (file, old, text) => ({
  propose_patch: { summary: `Edits ${file}`, edits: [{ file, old, new: text }] },
});
