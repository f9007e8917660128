import { randomBytes } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { Hono } from "hono";
import { builderPrefix, isDispensable, type SideState, sideNameSchema, sideRequestSchema } from "../../crds/run-api.ts";
import { type PolicyRefusal, refuseSide } from "../policy.ts";
import type { Settings } from "../settings.ts";
import type { AttemptFiles, StoredSide } from "../store/attempt-files.ts";
import { jsonBody, validated } from "./bodies.ts";
import { allowsBuilds, buildsRefused } from "./built-routes.ts";
import type { WithCaller } from "./caller.ts";
import type { ServerDeps } from "./deps.ts";
import { refusal } from "./errors.ts";
import { oneAtATime } from "./one-at-a-time.ts";
import { refuseOverQuota } from "./quota.ts";

/** One for head and one for base. */
const maxBuilders = 2;

/** Less than the runner waits for the run API. */
const longestWaitMs = 10_000;

const pending: SideState = { state: "pending" };

const isBuilder = ({ name }: Pick<StoredSide, "name">) => name.startsWith(builderPrefix);

const requestSchema = sideRequestSchema.refine(
  ({ services }) => new Set(services.map(({ name }) => name)).size === services.length,
  "Two services have the same name.",
);

/** These only check and store what the runner wants. The reconciler alone makes pods. */
export function sideRoutes(deps: ServerDeps) {
  const { settings, onChange } = deps;
  const inTurn = oneAtATime();
  return new Hono<WithCaller>()
    .put("/:name", inTurn, async (c) => {
      const { files, run, grant } = c.var.caller;
      const name = validated(sideNameSchema, c.req.param("name"));
      const request = await jsonBody(c, requestSchema);
      if (isBuilder({ name }) && !allowsBuilds(deps, grant)) throw buildsRefused();
      const pinned = Object.keys((await files.images.read()) ?? {});
      const refused = refuseSide({ ...settings, allowsRoot: grant.allowsRoot, pinned }, request);
      if (refused) throw refusal(403, refused);

      const sides = await files.sides();
      const existing = sides.find((side) => side.name === name);
      if (existing) {
        if (isDeepStrictEqual(existing.request, request))
          return c.json((await settledState(files, existing)) ?? pending);
        throw refusal(409, { message: `Side ${name} exists with other services. Remove it first.` });
      }
      const side = { name, instance: randomBytes(3).toString("hex"), request, askedAt: Date.now() };
      const failures = (await files.sideFailures.read()) ?? {};
      const noRoom = refuseRoom(
        settings,
        side,
        sides.filter(({ instance }) => !(instance in failures)),
      );
      if (noRoom) throw refusal(403, noRoom);
      await files.side(name).write(side);
      onChange(run);
      return c.json(pending);
    })
    .get("/:name", async (c) => {
      const { files } = c.var.caller;
      const side = await files.side(validated(sideNameSchema, c.req.param("name"))).read();
      if (!side) throw refusal(404, { message: "No such side was asked for." });
      const look = () => settledState(files, side);
      return c.json((await (c.req.query("wait") === "true" ? files.waitFor(look, longestWaitMs) : look())) ?? pending);
    })
    .delete("/:name", inTurn, async (c) => {
      const { files, run } = c.var.caller;
      await files.side(validated(sideNameSchema, c.req.param("name"))).remove();
      onChange(run);
      return c.body(null, 204);
    });
}

/** Builders have a namespace, and so a quota, of their own. */
function refuseRoom(settings: Settings, side: StoredSide, live: StoredSide[]): PolicyRefusal | undefined {
  const neighbours = live.filter((other) => isBuilder(other) === isBuilder(side));
  const { maxSides } = settings.policy;
  const [most, message] = isBuilder(side)
    ? [maxBuilders, `A run may have ${maxBuilders} builders at a time.`]
    : [maxSides, `The Helm value policy.maxSides allows ${maxSides} sides at a time.`];
  if (neighbours.length >= most) return { reason: "ResourcesNotAllowed", message };
  return isDispensable(side.name) ? refuseOverQuota(settings, side, neighbours) : undefined;
}

async function settledState(files: AttemptFiles, { instance }: StoredSide): Promise<SideState | undefined> {
  const message = (await files.sideFailures.read())?.[instance];
  if (message) return { state: "failed", message };
  const addresses = (await files.addresses.read())?.[instance];
  return addresses && { state: "ready", addresses };
}
