import type { FilePart } from "../../../crds/step.ts";
import type { Random } from "../random.ts";
import { sampleFile } from "../sample-files.ts";
import type { Upload } from "./route.ts";

export type Files = Record<string, FilePart[]>;

const maxFields = 3;

/** A file for each field. Name and content have different words, since an error page may repeat the name. */
export function sampleFiles({ fields, kinds: [kind = "txt"] }: Upload, random: Random): Files {
  const sample = () => ({ ...sampleFile(`.${kind}`, "", random.word()), file: `${random.word()}.${kind}` });
  return Object.fromEntries(
    (fields.length > 0 ? fields : ["file"]).slice(0, maxFields).map((name) => [name, [sample()]]),
  );
}

/** The content as the text of a reply would have it. */
export const textOf = ({ content, encoding }: FilePart) => Buffer.from(content, encoding).toString();
