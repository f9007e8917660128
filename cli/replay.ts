import { maxReproductionBytes as maxBytes, type Reproduction, reproductionSchema } from "../crds/reproduction.ts";
import { upgrades } from "../crds/step.ts";
import { exitCodes } from "../crds/verdict.ts";
import { parseYamlFile } from "../crds/yaml-file.ts";
import { oneLine, printable } from "../lib/text.ts";
import { renderAgentReplay } from "../report/agent/replay.ts";
import { renderAgentError } from "../report/agent/text.ts";
import { type Replay, replayOn } from "../runner/engine/replay.ts";
import { errorReport } from "../runner/engine/verdict/error-report.ts";
import { Checkout } from "../runner/project/checkout.ts";
import { configError } from "../runner/project/configs.ts";
import { chosenSources } from "./chosen-sources.ts";
import { type LocalOptions, localRedactor, readUserFile, withLocalSandbox } from "./local-run.ts";
import { quietDisplay } from "./progress.ts";

const endings = {
  passed: { exitCode: exitCodes.Passed, words: "Gone" },
  failed: { exitCode: exitCodes.Failed, words: "Still fails" },
  blocked: { exitCode: exitCodes.Inconclusive, words: "Blocked before it could tell" },
};

export async function readReproduction(file: string): Promise<Reproduction> {
  const bytes = await readUserFile(file, maxBytes);
  const { value, problems } = parseYamlFile(bytes, file, reproductionSchema, { maxBytes });
  if (problems) throw configError("BadUsage", `${file} is not a reproduction`, problems);
  return value;
}

/** What it gives is redacted. */
export async function replayHere(reproduction: Reproduction, dir: string, options: LocalOptions): Promise<Replay> {
  const redactor = localRedactor();
  // An upgrade runs base too, which like any commit but the working tree may be a stranger's.
  const head =
    options.head ?? (!options.pr && upgrades(reproduction.workflow?.steps ?? []) ? reproduction.base : undefined);
  const replay = await withLocalSandbox({ ...options, head }, redactor, async (environment) => {
    const checkout = await Checkout.open(dir, environment.scratch, environment.signal);
    const pull = options.pr && (await chosenSources(checkout, options, [])).sources;
    const sourceAt = async (commit: string) =>
      pull?.base.commit.sha === commit ? pull.base : checkout.head(commit, []);
    return replayOn(environment, reproduction, pull?.head ?? (await checkout.head(options.head, [])), sourceAt);
  });
  return redactor.redactValue(replay);
}

export async function replayCommand(
  file: string,
  dir: string,
  { agent, ...options }: LocalOptions & { agent?: boolean },
): Promise<number> {
  const redactor = localRedactor();
  try {
    const reproduction = await readReproduction(file);
    const { finding } = reproduction;
    const replay = await replayHere(reproduction, dir, agent ? { ...options, display: quietDisplay } : options);
    console.log(redactor.redact(agent ? renderAgentReplay(replay, finding) : describeReplay(replay, finding.title)));
    return endings[replay.result].exitCode;
  } catch (error) {
    const report = redactor.redactValue(errorReport(error));
    if (agent) console.log(renderAgentError(report));
    else console.error(printable(`Error: ${report.summary}`));
    return exitCodes.Error;
  }
}

function describeReplay({ result, failure, obstacle, step }: Replay, title: string): string {
  const fields = { Step: step, Expected: failure?.expected, Actual: failure?.actual, Cause: obstacle };
  return [
    `${endings[result].words}: ${oneLine(title)}`,
    ...Object.entries(fields).flatMap(([label, text]) => (text ? [`  ${label.padEnd(10)}${oneLine(text)}`] : [])),
    ...(failure?.log?.split("\n").map((line) => `  │ ${line}`) ?? []),
  ].join("\n");
}
