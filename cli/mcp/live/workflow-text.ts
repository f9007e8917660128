import { withLiteralsEscaped } from "../../../crds/variables.ts";
import { yamlText } from "../../../crds/yaml-text.ts";
import type { Redactor } from "../../../lib/redact.ts";
import { asData } from "../../../report/agent/data.ts";
import type { Take } from "../../../runner/agents/review/take.ts";

/** A take as the part of trialrun.yaml that declares it. A login from the config is named, and not repeated. */
export function workflowField(take: Take, name: string, user: string | undefined, redactor: Redactor): string {
  const filled = <T extends object>(map: T) => (Object.keys(map).length > 0 ? map : undefined);
  const steps = withLiteralsEscaped(take.steps).slice(take.loginLength);
  const config = { workflows: [{ name, as: user, env: filled(take.env), steps }], mocks: filled(take.mocks) };
  const yaml = yamlText(redactor.redactValue(config));
  return `for trialrun.yaml, without the bar that starts each line: ${asData(yaml, 20_000)}`;
}
