import { onTestFinished } from "vitest";
import type { DownloadGrant, Registry } from "../../runner/gateway/protocol.ts";
import { host, startGateway } from "../../runner/gateway/test-support.ts";
import { startPackageMirror } from "./package-mirror.ts";

/** As a stock toolchain would name them. None of these hosts exists. */
export const registries: Registry[] = [
  { kind: "npm", url: "https://npm.public.example/" },
  { kind: "pip", url: "https://python.public.example/simple" },
  { kind: "go", url: "https://go.public.example/" },
  { kind: "go-checksums", url: "https://sums.public.example/" },
];

export const grantFor = (mirror: string): DownloadGrant => ({
  registries,
  adminHosts: [mirror],
  configHosts: [],
  mirrors: { npm: `http://${mirror}/npm/`, pypi: `http://${mirror}/pypi/simple/`, go: `http://${mirror}/go/` },
});

/** A gateway whose downloads are open, with a mirror for each of `registries`. */
export async function startMirroredGateway(change = (grant: DownloadGrant) => grant) {
  const [gateway, mirror] = await Promise.all([startGateway(), startPackageMirror()]);
  onTestFinished(mirror.close);
  const mirrorHost = `${host}:${mirror.port}`;
  const grant = change(grantFor(mirrorHost));
  await gateway.client.openDownloads(grant);
  return { ...gateway, grant, mirror, mirrorHost };
}
