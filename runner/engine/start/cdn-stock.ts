import { findCdnLinks } from "../../gateway/cdn-links.ts";
import type { DownloadGrant } from "../../gateway/protocol.ts";
import type { ServiceSpec } from "../../project/services.ts";
import type { Source } from "../../project/source.ts";
import { kindOf } from "../../reach/change/file-kind.ts";
import type { Sandbox, SideHost } from "../../sandbox/sandbox.ts";

/** Has the gateway fetch the packages that the sources load from CDNs. No branch code has run on `trusted` yet. */
export async function stockCdn(
  sandbox: Sandbox,
  trusted: SideHost,
  { sources, specs, downloads }: { sources: Source[]; specs: ServiceSpec[]; downloads: DownloadGrant },
): Promise<void> {
  if (!specs.some(({ listens }) => listens)) return;
  const files = (await Promise.all(sources.map((source) => source.texts()))).flatMap((texts) => [...texts]);
  const links = findCdnLinks(files.flatMap(([path, text]) => (kindOf(path) === "inert" ? [] : text)));
  if (links.length === 0) return;
  // A site with nothing to install has not asked for them.
  const registries =
    downloads.registries.length > 0 ? downloads.registries : await sandbox.registries(Promise.resolve(trusted));
  await trusted.gateway.stockCdn({ links, grant: { ...downloads, registries } });
}
