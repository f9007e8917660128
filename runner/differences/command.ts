import { compareFields, contentFields, type Field } from "./fields.ts";
import { type Detail, mapSamples, type Samples, type StepSample } from "./pass.ts";
import { describeShown, describeValue } from "./wording.ts";

type Command = NonNullable<StepSample["command"]>;

const fieldsOf = ({ exitCode, stdout, stderr }: Command): Field[] => [
  ["exit code", String(exitCode ?? "none")],
  ...contentFields("stdout", stdout),
  ...contentFields("stderr", stderr),
];

/** `subject` names the command: the same change of exit code in another is another difference. */
export function compareCommands(samples: Samples<Command>, subject: string): Detail[] {
  return compareFields(mapSamples(samples, fieldsOf)).map((change) => {
    if (change.name === "stdout") return describeShown(change, "prints");
    if (change.name === "stderr") return describeShown(change, "prints to stderr");
    return describeValue(change.name === "exit code" ? { ...change, key: `${subject} ${change.key}` } : change);
  });
}
