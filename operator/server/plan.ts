import type { Plan } from "../../crds/run-api.ts";
import { digestOf } from "../../lib/token.ts";
import { relayedImageHosts } from "../air-gap/image-mirror.ts";
import { adminDownloadHosts, packageMirrors } from "../air-gap/package-mirrors.ts";
import { recallFor } from "../memory/runs.ts";
import { modelFor, telemetryServicesFor } from "../policy.ts";
import { allowsBuilds } from "./built-routes.ts";
import type { Caller } from "./caller.ts";
import type { ServerDeps } from "./deps.ts";

export async function planFor(caller: Caller, deps: ServerDeps): Promise<Plan> {
  const { settings, signer, logins } = deps;
  const { grant } = caller;
  const { head, base, config, upload, description, deadline, gatewayAddress, allowsRoot = false, keepsHead } = grant;
  const privateHosts = logins.packageRegistries(grant).map(({ url }) => new URL(url).host);
  const { model } = modelFor(settings, grant);
  const telemetryServices = telemetryServicesFor(settings, grant);
  return {
    head,
    base,
    config,
    upload,
    description,
    toolchainImage: settings.sandbox.toolchainImage,
    downloadHosts: [...adminDownloadHosts(settings), ...privateHosts],
    packageMirrors: packageMirrors(settings),
    relayedImageHosts: relayedImageHosts(settings),
    gateway: { address: gatewayAddress, token: signer.gatewayControlToken(caller) },
    allows: { root: allowsRoot, builds: allowsBuilds(deps, grant), cache: deps.cache !== undefined },
    previewTokenDigest: keepsHead ? digestOf(signer.previewToken(caller)) : undefined,
    earlier: await caller.files.earlier.read(),
    memory: await recallFor(grant.repository, deps),
    model: model && { name: model.name, tokenLimitField: model.tokenLimitField, maxTokens: model.maxTokens },
    maxSides: settings.policy.maxSides,
    msLeft: deadline && Math.max(0, deadline - Date.now()),
    telemetryServices: telemetryServices.length > 0 ? telemetryServices : undefined,
  };
}
