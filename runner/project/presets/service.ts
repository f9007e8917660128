import { type PresetName, presetPorts, type ServiceConfig } from "../../../crds/config.ts";
import type { ServiceSpec } from "../services.ts";
import { presets } from "./presets.ts";

const script = 'sh "$TRIALRUN_PRESET"';

export function presetService(name: string, preset: PresetName, service: ServiceConfig): ServiceSpec {
  const { dir = ".", port = presetPorts[preset], seed, seedEachTime = false, resources, needs = [] } = service;
  const { image, env } = presets[preset];
  return {
    name,
    preset,
    isMain: false,
    isFromBranch: false,
    dir,
    commands: { start: `exec ${script} start`, ...(seed && { seed }) },
    listens: false,
    port,
    defaultPort: port,
    readyCommand: `${script} ready`,
    seedEachTime,
    needs,
    env: env(service.env ?? {}),
    decoys: [],
    programs: {},
    checks: {},
    image: service.image ?? image,
    resources,
  };
}
