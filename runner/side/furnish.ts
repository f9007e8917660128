import { isIPv6 } from "node:net";
import { posix } from "node:path";
import { RunError } from "../../crds/verdict.ts";
import { scriptOf } from "../project/presets/preset.ts";
import { presets } from "../project/presets/presets.ts";
import type { ServiceSpec } from "../project/services.ts";
import { instrument } from "../reach/instrument.ts";
import type { ServiceHost } from "../sandbox/sandbox.ts";
import type { BoundedLog } from "./bounded-log.ts";
import { decoyEnv, plantDecoyFile } from "./decoys.ts";
import { caFile, npmSettings, npmSettingsFile, proxyEnv, runtimeEnv, telemetryEnv } from "./environment.ts";
import { javaTrustFile, javaTrustStore } from "./java-trust.ts";
import type { Env } from "./layer-env.ts";
import { Service } from "./service.ts";
import type { SideSetup } from "./side.ts";

const presetFile = "preset.sh";

/** Gives each service's empty place the source, and the files and variables that its commands expect. */
export async function furnish(setup: SideSetup, decoys: string[], log: BoundedLog): Promise<Service[]> {
  const { host, specs, source, downloads } = setup;
  const certificate = await host.gateway.certificatePem();
  const placeOf = ({ name }: ServiceSpec) => {
    const place = host.services.get(name);
    if (!place) throw new RunError("SandboxLost", `The sandbox has no place for the service ${name}.`);
    return place;
  };
  return Promise.all(
    specs.map(async (spec) => {
      const place = placeOf(spec);
      const { supervisor } = place;
      if (!spec.container || spec.container.mounts.length > 0) await supervisor.uploadSource(source.tarball());
      if (place.container) await supervisor.enterImage(place.container);
      await supervisor.uploadFile(caFile, certificate);
      await supervisor.uploadFile(javaTrustFile, javaTrustStore(certificate));
      await supervisor.uploadFile(npmSettingsFile, npmSettings(downloads.registries));
      if (!spec.container) await plantDecoyFile(supervisor, spec.dir);
      for (const [port, target] of forwardsFor(spec, specs, placeOf)) await supervisor.forward(port, target);
      const env = {
        always: {
          ...decoyEnv(decoys),
          ...runtimeEnv(await supervisor.folders()),
          ...host.env,
          ...(await installPreset(spec, place)),
        },
        // Without DNS of its own, a side finds the gateway only as a proxy.
        afterBuild: setup.isolated ? {} : proxyEnv(host.proxyUrl),
        observed: { ...telemetryEnv, ...(spec.isFromBranch && (await instrument(supervisor))) },
      };
      return new Service(spec, place, env, log);
    }),
  );
}

/** The ports of a service's localhost that lead elsewhere. None may take a port from a server at that address. */
function forwardsFor(spec: ServiceSpec, specs: ServiceSpec[], placeOf: (spec: ServiceSpec) => ServiceHost) {
  const { address, assignedPort } = placeOf(spec);
  if (assignedPort || (spec.container && !spec.port)) return [];
  const held = specs
    .filter((one) => placeOf(one).address === address)
    .flatMap(({ port, publish = {} }) => [port, ...Object.values(publish)]);
  return specs.flatMap((other) => {
    const { port, publish = {} } = other;
    const ways = Object.keys(publish).length > 0 || !port ? Object.entries(publish) : [[port, port] as const];
    return ways
      .filter(([outer]) => !held.includes(Number(outer)))
      .map(([outer, inner]) => [Number(outer), { host: placeOf(other).address, port: inner }] as const);
  });
}

async function installPreset({ preset, port }: ServiceSpec, place: ServiceHost): Promise<Env> {
  if (!preset) return {};
  const { supervisor, address, assignedPort = port } = place;
  const { portVariable } = presets[preset];
  await supervisor.uploadFile(presetFile, scriptOf(presets[preset]));
  return {
    TRIALRUN_PRESET: posix.join((await supervisor.folders()).files, presetFile),
    // It takes any login, so on a laptop it must not listen to the network.
    TRIALRUN_BIND: address === "127.0.0.1" ? address : isIPv6(address) ? "::" : "0.0.0.0",
    ...(portVariable && { [portVariable]: String(assignedPort) }),
  };
}
