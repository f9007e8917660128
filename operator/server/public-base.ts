import { operatorPorts, type Settings } from "../settings.ts";

export function publicBase({ operator: { service, namespace }, evidence }: Settings): string {
  return (evidence.publicUrl ?? `http://${service}.${namespace}.svc:${operatorPorts.evidence}`).replace(/\/$/, "");
}

/** For a link between our pages. It names no host, so it also works through a port-forward. */
export const linkTo = (settings: Settings, path: string): string => new URL(publicBase(settings) + path).pathname;
