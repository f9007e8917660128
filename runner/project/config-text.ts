import { parseDocument } from "yaml";
import { type Config, configFileNames } from "../../crds/config.ts";
import { merge } from "../../crds/config-file.ts";
import type { Source } from "./source.ts";
import { textAt } from "./texts.ts";

export async function configFileOf(source: Source): Promise<string | undefined> {
  const texts = await Promise.all(configFileNames.map((name) => textAt(source, name)));
  return texts.find((text) => text !== undefined);
}

/** The whole file, since it is offered in place of the one that the project may have. */
export function yamlWithOverlay(yaml: string, overlay: Config): string {
  const file = parseDocument(yaml);
  const before = file.toJS() ?? {};
  for (const [key, value] of Object.entries(overlay))
    file.set(key, file.createNode(merge(before[key], value), { aliasDuplicateObjects: false }));
  return file.toString({ lineWidth: 0 });
}
