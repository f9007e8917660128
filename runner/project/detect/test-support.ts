import type { Config } from "../../../crds/config.ts";
import { type ServiceSpec, servicesIn } from "../services.ts";
import { Folder } from "./folder.ts";

/** A file's value is its text, or an object to write as JSON. */
export type Files = Record<string, string | object>;

export const folderOf = (files: Files) =>
  new Folder(
    Object.entries(files).map(([path, text]) => [path, typeof text === "string" ? text : JSON.stringify(text)]),
  );

export const specOf = (files: Files, config: Config = {}) => servicesIn(config, folderOf(files))[0] as ServiceSpec;

export const listening = "app.listen(process.env.PORT)";
export const fenced = (text: string) => `\`\`\`\n${text}\n\`\`\`\n`;
