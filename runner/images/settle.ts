import { posix } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { workingTreeRef } from "../../crds/access-api.ts";
import { type Config, defaultTimeouts } from "../../crds/config.ts";
import type { Image } from "../../crds/image.ts";
import { loaderVariables } from "../../crds/sandbox-pods.ts";
import { RunError } from "../../crds/verdict.ts";
import { parseDuration } from "../../lib/duration.ts";
import { shellWord } from "../../lib/shell.ts";
import type { RunEnvironment } from "../engine/context.ts";
import { portSettingsOf } from "../project/compose/ports.ts";
import { type Container, imageAt } from "../project/container.ts";
import type { ServiceSpec } from "../project/services.ts";
import type { Source } from "../project/source.ts";
import type { Images } from "../sandbox/sandbox.ts";

const pollMs = 3000;

export async function requireImage(images: Images, reference: string): Promise<Image> {
  const image = await images.describe(reference);
  if (image) return image;
  throw new RunError("ImageNotFound", `The image ${reference} does not exist, or this run may not read it.`);
}

/** Pins each image to a digest, and completes its service from what the image says. The specs change in place. */
export async function settleImages(
  { sandbox: { images }, progress }: RunEnvironment,
  specs: ServiceSpec[],
  { commit }: Source,
  { timeouts }: Config,
): Promise<void> {
  const patience = timeouts?.image ?? defaultTimeouts.image;
  const deadline = Date.now() + parseDuration(patience);
  for (const spec of specs) {
    if (!images || !spec.container) continue;
    if (spec.container.isAwaited && commit.label === workingTreeRef) {
      throw new RunError(
        "BadUsage",
        `CI makes the image of ${spec.name} from a commit, so it cannot hold the working tree. Name a pushed commit with --head.`,
      );
    }
    const reference = imageAt(spec.image ?? "", commit.sha);
    let image = await (spec.container.isAwaited ? images.describe(reference) : requireImage(images, reference));
    if (!image) progress({ state: "doing", message: `Waiting for the image ${reference}` });
    for (; !image; image = await images.describe(reference)) {
      if (Date.now() >= deadline) {
        throw new RunError(
          "ImageNeverCame",
          `The image ${reference} did not come within timeouts.image (${patience}). Check that CI pushes it for this very commit, and that this run may read it.`,
        );
      }
      await sleep(Math.min(pollMs, deadline - Date.now()));
    }
    Object.assign(spec, withImage(spec, spec.container, image));
  }
}

function withImage(
  spec: ServiceSpec,
  container: Container,
  { reference, config }: Pick<Image, "reference" | "config">,
): ServiceSpec {
  const { Entrypoint, Cmd, Env, WorkingDir, User, ExposedPorts, Volumes, Healthcheck } = config.config ?? {};
  // As in Docker, another entrypoint also drops the image's command.
  const words = [
    ...(container.entrypoint ?? Entrypoint ?? []),
    ...(container.command ?? (container.entrypoint ? [] : Cmd) ?? []),
  ];
  const ownCommand = words.map(shellWord).join(" ");
  const isSetByHand = spec.commands.start !== undefined || (spec.isJob && !container.isJob);
  if (!ownCommand && !isSetByHand)
    throw new RunError(
      "InvalidConfig",
      `The image of ${spec.name} has nothing to run. Set services.${spec.name}.command.`,
    );

  // What an image says of its ports and its health is about its own command, and a worker has another.
  const isAsMade =
    !isSetByHand &&
    !container.isJob &&
    !container.hasNoCheck &&
    (spec.isMain || !spec.isFromBranch || (!container.command && !container.entrypoint));
  const expose = isAsMade
    ? Object.keys(ExposedPorts ?? {}).flatMap((port) => (/^\d+(\/tcp)?$/.test(port) ? [Number.parseInt(port, 10)] : []))
    : [];
  const { port, ready } = portSettingsOf({ expose, healthcheck: (isAsMade && Healthcheck?.Test) || [] });
  const blanked = (Env ?? [])
    .map((pair) => pair.split(/=(.*)/s, 2))
    .filter(([name = ""]) => loaderVariables.includes(name));
  const isToldReady = spec.ready !== undefined || spec.readyCommand !== undefined;
  return {
    ...spec,
    image: reference,
    env: { ...Object.fromEntries(blanked), ...spec.env },
    commands: isSetByHand ? spec.commands : { ...spec.commands, [container.isJob ? "migrate" : "start"]: ownCommand },
    defaultPort: port ?? spec.defaultPort,
    readyCommand: spec.readyCommand ?? (!isToldReady && typeof ready === "object" ? ready.run : undefined),
    container: {
      ...container,
      ownCommand,
      workdir: posix.resolve("/", container.workdir ?? WorkingDir ?? ""),
      user: container.user ?? User ?? "",
      exposesPorts: expose.length > 0,
      data: [...new Set([...container.data, ...Object.keys(Volumes ?? {})].map((path) => posix.resolve("/", path)))],
    },
  };
}
