import { isDeepStrictEqual } from "node:util";
import type { Config } from "../../crds/config.ts";
import { isPageCheck, parseRequestLine, type Step } from "../../crds/step.ts";
import type { ServiceSpec } from "../project/services.ts";
import type { Change } from "./change.ts";
import type { PlannedWorkflow } from "./workflow.ts";

const schemaPath = /(^|\/)(migrations?|migrate|alembic|drizzle)(\/|\.\w+$)|(^|\/)schema\.(sql|prisma|rb)$/i;
const schemaStatement = /\b(create|alter|drop) table\b/i;
const knownMigrator = /manage\.py migrate|alembic upgrade|\bdb upgrade|migrate:latest|sequelize-cli db:migrate/;
/** These make a schema from the models, which is not how a release treats its data. */
const skipsMigrations = /makemigrations|\bdb[ :]push|drizzle-kit push/;
const maxReads = 20;

export function changesSchema({ files }: Change): boolean {
  return files.some(
    ({ path, isInert, vicinity }) => !isInert && (schemaPath.test(path) || schemaStatement.test(vicinity)),
  );
}

/** Whether the app has a way to keep its data from one release to the next. A detected command may only make tables. */
export function migrates(services: ServiceSpec[], declared: Config["services"] = {}): boolean {
  const commands = services.map(({ commands }) => commands.migrate ?? "");
  const isDeclared = services.some(({ isJob }) => isJob) || Object.values(declared).some(({ migrate }) => migrate);
  return (
    (isDeclared || commands.some((one) => knownMigrator.test(one))) &&
    !commands.some((one) => skipsMigrations.test(one))
  );
}

/** Why base's data has no place on head, if it has none. */
export function upgradeObstacle(services: Record<"head" | "base", ServiceSpec[]>): string | undefined {
  const databaseOf = ({ preset, image, env }: ServiceSpec) => preset && [preset, image, env];
  for (const former of services.base) {
    const heir = services.head.find(({ name }) => name === former.name);
    if (!heir) return `head has no service ${former.name}`;
    if (!isDeepStrictEqual(databaseOf(heir), databaseOf(former))) return `head has another database as ${former.name}`;
  }
  return undefined;
}

const isRead = (step: Step) =>
  "visit" in step || ("request" in step && parseRequestLine(step.request).method === "GET");

function withoutExpectation(step: Step): Step {
  if (!("request" in step)) return step;
  const { expect: _expect, save: _save, ...bare } = step;
  return bare;
}

/**
 * A workflow on base, the upgrade, and then all that it read once more, the strictest way first. Only the reads that
 * follow its last write can still expect what they did.
 */
export function upgradesOf(workflow: PlannedWorkflow): PlannedWorkflow[] {
  const { name, steps, loginLength = 0 } = workflow;
  const own = steps.slice(loginLength);
  const afterWrites = own.slice(own.findLastIndex((step) => !isRead(step) && !isPageCheck(step)) + 1);
  const firstVisit = afterWrites.findIndex((step) => "visit" in step);
  const strict = afterWrites.filter((step, index) => isRead(step) || (firstVisit >= 0 && index > firstVisit));
  const reads = new Map(own.filter(isRead).map((step) => [JSON.stringify(withoutExpectation(step)), step]));
  const plain = (list: Step[]) => list.slice(-maxReads).map(withoutExpectation);
  const earlier = [...reads.values()].filter((step) => !strict.includes(step));
  const endings = [...(strict.length > 0 ? [[...strict, ...plain(earlier)]] : []), plain([...reads.values()])];
  return endings.map((ending) => ({
    ...workflow,
    name: `${name}, and then an upgrade`,
    origin: "explorer",
    steps: [...steps, { upgrade: true }, ...ending],
  }));
}

/** For an app with no workflow, whose data is what its seed made. */
export function upgradeOfSeed(mocks: PlannedWorkflow["mocks"], main: ServiceSpec | undefined): PlannedWorkflow {
  const reads = main?.listens ? [{ request: "GET /" }] : [];
  return { name: "an upgrade", origin: "explorer", steps: [{ upgrade: true }, ...reads], mocks, waived: false };
}
