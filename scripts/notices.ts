import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";

const noticeFile = /^(licen[cs]e|copying|notice)/i;

/** The licences of the packages that these files are from. A bundle holds their code, but not their licence files. */
export async function thirdPartyNotices(files: string[]): Promise<string> {
  const folders = new Set(files.flatMap((file) => file.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
  const notices = await Promise.all([...folders].map(noticeOf));
  const heading = "Trialrun's bundles hold code from these packages, each under its own licence.";
  return `${[heading, ...new Set(notices.sort())].join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}

async function noticeOf(folder: string): Promise<string> {
  const read = async (name: string) => (await readFile(join(folder, name), "utf8")).trim();
  const { name, version, license, author } = JSON.parse(await read("package.json"));
  const entries = await readdir(folder, { withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile() && noticeFile.test(entry.name));
  if (files.length === 0 && !license) throw new Error(`${folder} is bundled, but it names no licence.`);
  const texts = await Promise.all(files.map((file) => read(file.name)));
  const credit = `By ${author?.name ?? author ?? "its authors"}. The package has no licence file.`;
  return [`${name} ${version}${license ? ` (${license})` : ""}`, ...(texts.length > 0 ? texts : [credit])].join("\n\n");
}
