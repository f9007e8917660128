import { z } from "zod";
import { valueAt } from "../../../lib/json.ts";
import { messageOf } from "../../../lib/text.ts";
import { globsIn } from "./scope.ts";
import { type Statement, statementsIn } from "./statements.ts";

const scope = z
  .union([z.array(z.string()), z.string().transform(globsIn)])
  .nullish()
  .transform((globs) => globs?.filter(Boolean));
const ruleSchema = z.union([
  z.string().transform((text) => ({ rule: text, scope: undefined, enabled: true })),
  z.object({ rule: z.string(), scope, enabled: z.boolean().optional() }),
]);
const fileSchema = z.object({ path: z.string(), scope });
const proseSchema = z.union([
  z.string().transform((content) => ({ content, scope: undefined })),
  z.object({ content: z.string(), scope }),
  z.object({ context: z.string(), scope }).transform(({ context, ...rest }) => ({ content: context, ...rest })),
]);

export interface GreptileSettings {
  statements: Statement[];
  /** Documents that it points to. */
  files: { path: string; scope?: string[] }[];
  problem?: string;
}

/** What greptile.json, .greptile/config.json or .greptile/files.json says of rules. An odd entry costs only itself. */
export function readGreptile(json: string): GreptileSettings {
  let settings: unknown;
  try {
    settings = JSON.parse(json);
  } catch (error) {
    return { statements: [], files: [], problem: `it is not JSON (${messageOf(error)})` };
  }
  const odd = new Set<string>();
  function entries<T>(schema: z.ZodType<T>, ...keys: string[]): T[] {
    return keys.flatMap((key) => {
      const value = valueAt(settings, key);
      return [value ?? []].flat().flatMap((entry) => {
        const { data, success } = schema.safeParse(entry);
        if (!success) odd.add(key);
        return success ? [data] : [];
      });
    });
  }
  const lineOf = (text: string) => {
    const at = json.indexOf(JSON.stringify(text).slice(0, 60));
    return at < 0 ? undefined : json.slice(0, at).split("\n").length;
  };

  const statements = [
    ...entries(ruleSchema, "rules", "customContext.rules")
      .filter(({ enabled }) => enabled !== false)
      .map(({ rule: text, scope: paths }) => ({ text, paths, line: lineOf(text) })),
    ...entries(proseSchema, "instructions", "customContext.other").flatMap(({ content, scope: paths }) =>
      statementsIn(content, "rules").map(({ text }) => ({ text, paths, line: lineOf(content) })),
    ),
  ];
  const files = entries(fileSchema, "files", "customContext.files").filter(({ path }) => path !== "");
  const problem = odd.size > 0 ? `an entry of ${[...odd].join(" and ")} is not in Greptile's format` : undefined;
  return { statements, files, problem };
}
