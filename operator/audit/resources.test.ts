import { describe, expect, test } from "vitest";
import { type RunSpec, type RunStatus, rerunAnnotation } from "../../crds/pull-request-run.ts";
import { type WatchedRepository, watchSpecSchema } from "../../crds/watched-repository.ts";
import { inputsDigestOf } from "../run/lifetime.ts";
import { someRun, someSettings } from "../test-support.ts";
import { changedBy, changedByAnnotation } from "./changed-by.ts";
import { runEntries, watchedEntries } from "./resources.ts";

const settings = someSettings({ audit: { trustsStamp: true } });
const stamp = (name: string) => ({ annotations: { [changedByAnnotation]: name } });
const ada = { via: "kubernetes", name: "ada" };

describe("a run", () => {
  const first = { observedGeneration: 1, attempt: 1, inputsDigest: inputsDigestOf(someRun()) };

  function entriesFor(before: RunStatus, after: Partial<RunStatus>, spec: Partial<RunSpec> = {}, metadata = {}) {
    const run = someRun(spec, { ...before, inputsDigest: inputsDigestOf(someRun(spec)), ...after });
    return runEntries({ ...run, metadata: { ...run.metadata, ...stamp("ada"), ...metadata } }, before, settings);
  }

  test("is started by its maker, and its config is told only by a digest", () => {
    const entries = entriesFor(
      { observedGeneration: -1 },
      { observedGeneration: 1, attempt: 1 },
      { config: { key: "hush" } },
    );
    expect(entries).toMatchObject([{ action: "started", actor: ada, run: "team/store", attempt: 1 }]);
    expect(entries[0].details.config).toMatch(/^[a-f0-9]{16}$/);
  });

  test("is superseded by whoever changes its inputs", () => {
    expect(entriesFor(first, { observedGeneration: 2, attempt: 2 }, { head: "other" })).toMatchObject([
      { action: "changed", actor: ada, details: { change: "spec", generation: 2, head: "other" } },
      { action: "started", actor: ada, attempt: 2, details: { superseded: 1 } },
    ]);
  });

  test("is started again by the operator when its sandbox is lost", () => {
    expect(entriesFor(first, { attempt: 2, restarts: 1 })).toMatchObject([
      { action: "started", actor: { via: "operator" }, details: { voided: 1 } },
    ]);
  });

  test("is approved by whoever takes needsApproval off", () => {
    const waiting = { ...first, inputsDigest: inputsDigestOf(someRun({ needsApproval: true })) };
    expect(entriesFor(waiting, { observedGeneration: 2, attempt: 2 })).toMatchObject(
      ["changed", "approved", "started"].map((action) => ({ action, actor: ada })),
    );
  });

  test("has an entry for a change of keepFor, and none for progress or for the generation of a deletion", () => {
    expect(entriesFor(first, { observedGeneration: 2 }, { keepFor: "1h" })).toMatchObject([
      { details: { keepFor: "1h" } },
    ]);
    expect(entriesFor(first, { phase: "Running" })).toEqual([]);
    expect(entriesFor(first, { observedGeneration: 2 }, {}, { deletionTimestamp: "2026-01-01T00:00:00Z" })).toEqual([]);
  });
});

test("a WatchedRepository's spec is recorded until its status has seen it", () => {
  const { metadata, spec } = someRun();
  const watched = (observedGeneration: number) =>
    ({
      metadata: { ...metadata, ...stamp("ada"), generation: 2 },
      spec: watchSpecSchema.parse({ repository: spec.repository, advisory: true }),
      status: { observedGeneration },
    }) as WatchedRepository;
  expect(watchedEntries(watched(1), settings)).toMatchObject([
    { actor: ada, details: { change: "spec", advisory: true } },
  ]);
  expect(watchedEntries(watched(2), settings)).toEqual([]);
});

test("a stamp counts only where the cluster vouches for it, and otherwise the field manager is named as such", () => {
  const managed = (manager: string, second: number, fieldsV1: object) => ({
    manager,
    time: `2026-01-01T00:00:0${second}Z`,
    fieldsV1,
  });
  const managedFields = [
    managed("annotator", 2, { "f:metadata": { "f:annotations": { [`f:${rerunAnnotation}`]: {} } } }),
    managed("creator", 1, { "f:spec": {} }),
    managed("trialrun", 3, { "f:metadata": { "f:finalizers": {} } }),
  ];
  const metadata = { ...someRun().metadata, managedFields };
  const manager = { via: "field-manager", name: "annotator" };
  expect(changedBy({ ...metadata, ...stamp("ada") }, settings)).toEqual(ada);
  expect(changedBy({ ...metadata, ...stamp("ada") }, someSettings())).toEqual(manager);
  expect(changedBy(metadata, settings)).toEqual(manager);
  expect(changedBy({ ...metadata, ...stamp("system:serviceaccount:trialrun:trialrun") }, settings)).toEqual({
    via: "operator",
  });
});
