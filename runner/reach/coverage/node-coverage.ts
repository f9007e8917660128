import { posix } from "node:path";
import { z } from "zod";
import { type CoverageRecord, cannotAnswer, type Question, scriptFolder } from "../probe/protocol.ts";
import { pathOf, type ServiceFiles } from "../scripts/service-files.ts";
import { type SideView, traceOnce } from "../side-view.ts";
import { orNothing, parseJson } from "../untrusted.ts";
import { emptyReading, type Reading } from "./reading.ts";

const recordSchema: z.ZodType<CoverageRecord> = z.object({
  isStartUp: z.boolean(),
  scripts: z.array(
    z.object({
      url: z.string().max(4096),
      hash: z.string().regex(/^[a-f0-9]{1,128}$/),
      ranges: z.array(z.tuple([z.number(), z.number(), z.number()])),
    }),
  ),
});

const answerMs = 2500;
/** For tracing the scripts of one reading. A large app's first one takes seconds. */
const tracingMs = 30_000;

/** Null for a process that gave no answer. */
export async function askProbes({ service }: ServiceFiles, question: Question): Promise<(string | null)[]> {
  const answers = (await orNothing(service.supervisor.askProbes(question, answerMs))) ?? [null];
  return answers.map((answer) => (answer === cannotAnswer ? null : answer));
}

/** What ran in a service's Node processes, living or ended. `hasProbe` is whether any of them runs now. */
export async function readNodeCoverage(view: SideView, files: ServiceFiles): Promise<Reading & { hasProbe: boolean }> {
  const answers = await askProbes(files, "coverage");
  const texts = (await orNothing(files.service.supervisor.takeProbeRecords())) ?? [null];
  const records = texts.map((text) => parseJson(text ?? "", recordSchema));
  const folders = await files.folders();
  const reading = { ...emptyReading(), hasProbe: answers.length > 0 };
  reading.hasGaps = answers.includes(null) || records.includes(undefined);
  if (!folders) return { ...reading, hasGaps: true };

  const deadline = Date.now() + tracingMs;
  for (const { isStartUp, scripts } of records.filter((record) => record !== undefined)) {
    for (const { url, hash, ranges } of scripts) {
      if (Date.now() > deadline) return { ...reading, hasGaps: true };
      const origin = await traceOnce(view, { hash, url }, async () => {
        const text = await files.read(posix.join(folders.files, scriptFolder, hash));
        return text === undefined ? undefined : view.origins.of({ url, text }, [files]);
      });
      const path = pathOf(url);
      if (origin && !url.startsWith("file:")) view.scriptsByUrl.set(url, [{ start: { line: 1, column: 0 }, origin }]);
      if (origin) reading.scripts.push({ origin, ranges, isStartUp });
      else if ([folders.app, folders.tmp].some((folder) => path.includes(`${folder}/`))) reading.untraced.push(path);
    }
  }
  return reading;
}
