import type { NotReached } from "../../../crds/report.ts";
import { Change } from "../../explorers/change.ts";
import { changesSchema, migrates, upgradeObstacle, upgradeOfSeed, upgradesOf } from "../../explorers/upgrade.ts";
import { mocksOfBoth, type PlannedWorkflow } from "../../explorers/workflow.ts";
import { isAlone } from "../alone.ts";
import type { RunContext } from "../context.ts";
import { firstPass } from "../passes/pacing.ts";
import { attemptOn } from "../passes/replays.ts";

const maxUpgrades = 3;

interface Plan {
  workflows: PlannedWorkflow[];
  notReached: NotReached[];
}

const missed = (detail: string): Plan => ({
  workflows: [],
  notReached: [{ kind: "workflow", subject: "an upgrade", detail }],
});

/** The workflows in which head takes over base's data: those declared, and ours when the change edits the schema. */
export async function planUpgrades(
  context: RunContext,
  declared: PlannedWorkflow[],
  passedOnBase: PlannedWorkflow[],
): Promise<Plan> {
  const { sides, sources, configs } = context;
  if (isAlone(sides))
    return declared.length > 0
      ? missed("a review has no earlier commit to upgrade from")
      : { workflows: [], notReached: [] };
  const specsOf = (role: "head" | "base") => sides[role].services.map(({ spec }) => spec);
  const services = { head: specsOf("head"), base: specsOf("base") };
  const isCalledFor =
    !configs.base.explore?.skip?.includes("upgrade") && migrates(services.base, configs.base.services);
  const change = isCalledFor ? await Change.between(sources) : undefined;
  const edit = change && changesSchema(change) ? change : undefined;
  const obstacle = (edit || declared.length > 0) && upgradeObstacle(services);
  if (obstacle) return missed(obstacle);
  if (!edit) return { workflows: declared, notReached: [] };
  const { workflows, notReached } = await planOwn(context, nearestOf(passedOnBase, edit));
  return { workflows: [...declared, ...workflows], notReached };
}

function nearestOf(workflows: PlannedWorkflow[], change: Change): PlannedWorkflow[] {
  const nearness = ({ steps }: PlannedWorkflow) => change.nearness(JSON.stringify(steps));
  return workflows
    .filter(({ origin }) => origin === "base")
    .sort((a, b) => nearness(b) - nearness(a))
    .slice(0, maxUpgrades);
}

async function planOwn(context: RunContext, writers: PlannedWorkflow[]): Promise<Plan> {
  const { sides, configs, timeouts, progress } = context;
  progress({ state: "doing", message: "Planning the upgrade check" });
  const obstacleOnBase = async (workflow: PlannedWorkflow) => {
    const options = { ...firstPass(timeouts.stepMs), record: "nothing" as const };
    const { steps, failures } = await attemptOn(context, "base", workflow, options);
    return steps.at(-1)?.observation.blocked ?? failures[0]?.title;
  };
  const workflows: PlannedWorkflow[] = [];
  for (const writer of writers) {
    // What base loses in a restart of its own, such as a login, must not be asked of head.
    for (const candidate of upgradesOf(writer)) {
      if (await obstacleOnBase(candidate)) continue;
      workflows.push(candidate);
      break;
    }
  }
  if (workflows.length > 0) return { workflows, notReached: [] };
  const ofSeed = upgradeOfSeed(mocksOfBoth(configs), sides.base.service()?.spec);
  const ownFault = await obstacleOnBase(ofSeed);
  return ownFault ? missed(`base fails on its own data: ${ownFault}`) : { workflows: [ofSeed], notReached: [] };
}
