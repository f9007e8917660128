import { configSchema } from "../../crds/config.ts";
import { declaredMocksSchema } from "../../crds/mock.ts";
import { specSchema, statusSchema } from "../../crds/pull-request-run.ts";
import { reportSchema } from "../../crds/report.ts";
import { originSchema } from "../../crds/rule.ts";
import { requestStepSchema, stepSchema, targetSchema, workflowSchema } from "../../crds/step.ts";
import { reasonSchema } from "../../crds/verdict-schemas.ts";
import { watchSpecSchema, watchStatusSchema } from "../../crds/watched-repository.ts";
import { keyTables, type Section } from "./keys.ts";

const reasons: Section = { title: "Reasons", schema: reasonSchema, page: "reasons.md" };

export function configPage(): string[] {
  const mockRule = declaredMocksSchema.valueType.element;
  return [
    "# trialrun.yaml reference",
    `Every key of the config. [Configuration](../config.md) and [Mocks](../mocks.md) explain them with examples. The same
descriptions are in [the JSON Schema](../../crds/generated/trialrun.schema.json), for editors.`,
    ...keyTables([
      { title: "Top level", schema: configSchema },
      { title: "Service", schema: configSchema.shape.services.unwrap().valueType },
      { title: "Workflow", schema: workflowSchema },
      {
        title: "Step",
        schema: stepSchema,
        introduction: `A step has one action. The keys after a + stand beside it, as in \`{fill: Email, value: ada@example.com}\`.
A [request](#request) is a step too.`,
      },
      {
        title: "Target",
        schema: targetSchema,
        introduction: "A string, which is the accessible name or the label of a control, or a map with one of these:",
      },
      {
        title: "Request",
        schema: requestStepSchema,
        introduction:
          "A step by itself, or one of the requests of a `parallel` step. It has only one of `json`, `form`, `multipart` and `body`.",
      },
      {
        title: "Mock rule",
        schema: mockRule,
        introduction: `A rule has exactly one of \`reply\`, \`replies\`, \`oidc\`, \`openapi\`, \`har\` and \`wiremock\`. Only the first two take
\`when\`, \`with\` and \`set\`.`,
      },
      { title: "Reply", schema: mockRule.shape.reply.unwrap() },
    ]),
  ];
}

export const resourcesPage = (): string[] => [
  "# Resource reference",
  `Every field of the two resources, which are namespaced and in \`trialrun.dev/v1alpha1\`. [Resources](../resources.md) explains
how they behave. \`kubectl explain prr.spec\` shows the same descriptions.`,
  ...keyTables([
    { title: "PullRequestRun spec", schema: specSchema },
    { title: "PullRequestRun status", schema: statusSchema },
    { title: "WatchedRepository spec", schema: watchSpecSchema },
    { title: "WatchedRepository status", schema: watchStatusSchema },
    reasons,
  ]),
];

export function reportPage(): string[] {
  const { findings, differences, notes, ran, reach, impact, agents } = reportSchema.shape;
  return [
    "# report.json reference",
    `Every field of the report. [The report](../report.md) says how to read it, and there is
[a JSON Schema](../../crds/generated/report.schema.json). Paths of evidence are relative to the report's folder.`,
    ...keyTables([
      { title: "Top level", schema: reportSchema },
      { title: "Finding", schema: findings.element },
      { title: "Difference", schema: differences.element },
      { title: "Note", schema: notes.element },
      { title: "What ran", schema: ran },
      { title: "Reach", schema: reach },
      { title: "Impact", schema: impact.unwrap() },
      { title: "Agents", schema: agents.unwrap() },
      { title: "Evidence", schema: findings.element.shape.evidence.element },
      { title: "Origin", schema: originSchema },
      { title: "Step", schema: stepSchema, page: "config.md" },
      reasons,
    ]),
  ];
}
