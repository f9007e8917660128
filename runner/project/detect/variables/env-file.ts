import type { Folder } from "../folder.ts";

const exampleFile =
  /^(\.?env[._-](local\.|dev\.|development\.)?(example|sample|template|dist|defaults?)|\.?(example|sample)\.env)$/;
const assignment =
  /^[ \t]*(?:export[ \t]+)?(?<name>[A-Za-z_]\w{0,63})[ \t]*=[ \t]*(?:(?<quote>["'`])(?<quoted>(?:\\.|(?!\k<quote>)[^\\]){0,4000})\k<quote>(?=[ \t]*(?:#|$))|(?<plain>.*))/gm;
const reference = /\$(?:\{(\w+)(?::?-([^}]*))?\}|([A-Z][A-Z_]*\b))/g;

/** Empty when the project has none. */
export const exampleFileIn = (folder: Folder): string => folder.paths.find((path) => exampleFile.test(path)) ?? "";

/** In the file's order. Node's `parseEnv` sorts, and misreads indented lines and a comment at the end. */
export const assignmentsIn = (text: string): { name: string; value: string; quote?: string }[] =>
  [...text.matchAll(assignment)].map(({ groups: { name = "", quote, quoted, plain = "" } = {} }) => ({
    name,
    quote,
    value: quoted ?? plain.replace(/(^|\s)#.*/, "").trim(),
  }));

export const readEnvFile = (text: string): Map<string, string> =>
  new Map(assignmentsIn(text).map(({ name, value }) => [name, value]));

/** Fills in `$NAME`, `${NAME}` and `${NAME:-default}`. A bare dollar that names nothing is part of the value. */
export const expand = (value: string, lookUp: (name: string) => string | undefined): string =>
  value.replace(reference, (whole, braced?: string, fallback = "", bare = "") =>
    braced ? lookUp(braced) || fallback : (lookUp(bare) ?? whole),
  );
