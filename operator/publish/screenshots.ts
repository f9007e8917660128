import type { Finding, Report } from "../../crds/report.ts";
import { headScreenshot, highlights } from "../../report/select.ts";
import type { Remote } from "../github/api.ts";
import { commitFiles } from "../github/evidence-branch.ts";
import type { EvidenceFolder } from "../store/evidence-folder.ts";

const maxImages = 5;
const maxImageBytes = 1024 * 1024;
const signatures = { png: "89504e470d0a1a0a", jpg: "ffd8ff" };

interface Picture {
  /** For its file, without the extension. */
  name: string;
  path: string;
}

/** Those that the comment can show: head at each of these findings, and the one of a feature at work. */
export function picturesOf(report: Report, findings: Finding[]): Picture[] {
  const owners = [
    ...findings,
    ...highlights(report)
      .slice(0, 1)
      .map(({ evidence }) => ({ id: "seen", evidence })),
  ];
  return owners.flatMap((owner) => {
    const path = headScreenshot(owner);
    return path ? [{ name: owner.id, path }] : [];
  });
}

/** Puts the first few on the evidence branch. Resolves to their addresses, by evidence path. */
export async function uploadScreenshots(
  remote: Remote,
  { branch, folder }: { branch: string; folder: string },
  pictures: Picture[],
  evidence: EvidenceFolder,
): Promise<Record<string, string>> {
  const images: { path: string; name: string; content: Buffer }[] = [];
  for (const { name, path } of pictures.slice(0, maxImages)) {
    const content = await evidence.read(path, maxImageBytes + 1);
    if (!content || content.length > maxImageBytes) continue;
    // The file comes from a sandbox, and nothing but a picture may get into the repository.
    const [type] =
      Object.entries(signatures).find(([, start]) => content.toString("hex", 0, 8).startsWith(start)) ?? [];
    if (type) images.push({ path, name: `${folder}/${name}.${type}`, content });
  }
  if (images.length === 0) return {};
  const commit = await commitFiles(remote, branch, new Map(images.map(({ name, content }) => [name, content])));
  // This form also works in a private repository, for those who may read it.
  return Object.fromEntries(images.map(({ path, name }) => [path, `${remote.url}/blob/${commit}/${name}?raw=true`]));
}
