import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Config, configFileNames, configSchema } from "../../../crds/config.ts";
import { maxRuleLength, type Origin, type Rule, ruleIdOf } from "../../../crds/rule.ts";
import { decodeText, maxYamlBytes, parseYamlFile } from "../../../crds/yaml-file.ts";
import { distinct } from "../../../lib/lists.ts";
import { grouped, messageOf, oneLine, plural, shorten } from "../../../lib/text.ts";
import { withinMs } from "../../../lib/time-limit.ts";
import type { Source } from "../../project/source.ts";
import { type Document, documentsAt, namedDocuments, usualDocuments } from "./documents.ts";
import { splitFrontMatter } from "./front-matter.ts";
import { readGreptile } from "./greptile.ts";
import { within } from "./scope.ts";
import { type Statement, statementsIn } from "./statements.ts";

const maxDocuments = 200;
const maxDocumentBytes = 256 * 1024;
const maxMsPerDocument = 20_000;
const maxRules = 2000;

export interface DeclaredRules {
  rules: Rule[];
  /** A sentence for each thing that was not read. */
  problems: string[];
}

/** The rules that a commit states: in `rules:`, in `docs:`, and in the files that coding agents and reviewers read. */
export async function declaredRules(source: Source, config: Pick<Config, "rules" | "docs">): Promise<DeclaredRules> {
  const files = [...(await source.blobIds()).keys()].sort((a, b) => a.split("/").length - b.split("/").length);
  const problems: string[] = [];
  const named = namedDocuments(config).flatMap(({ pattern, paths }) => {
    const found = documentsAt(pattern, files, paths);
    if (found.length === 0) problems.push(`docs: names ${pattern}, where there is no document.`);
    return found;
  });
  const queue = [...named, ...usualDocuments(files).filter(({ path }) => !named.some((one) => one.path === path))];

  const rules = await configRules(source, config);
  // Greptile's settings name more documents, so the queue grows while it is read.
  for (const [index, document] of queue.entries()) {
    if (index === maxDocuments) {
      problems.push(`Rules are read from ${maxDocuments} documents at most. Left out: from ${document.path} on.`);
      break;
    }
    const { path, folder, paths } = document;
    const {
      statements,
      more = [],
      problem,
    } = await read(source, document, files).catch((error) => refuse(messageOf(error)));
    if (problem) problems.push(`Rules in ${path} were not read: ${problem}.`);
    queue.push(...more.filter((one) => !queue.some((known) => known.path === one.path)));
    for (const statement of statements) {
      const origin = { kind: "document", label: statement.line ? `${path}:${statement.line}` : path } as const;
      rules.push(ruleOf({ ...statement, paths: within(folder, paths?.length ? paths : statement.paths) }, origin));
    }
  }
  const unique = withoutRepeats(rules.filter(({ text }) => text !== ""));
  if (unique.length > maxRules)
    problems.push(`Only ${grouped(maxRules)} rules are kept. Left out: ${plural(unique.length - maxRules, "rule")}.`);
  return { rules: unique.slice(0, maxRules), problems };
}

interface Reading {
  statements: Statement[];
  /** Documents that it points to. */
  more?: Document[];
  problem?: string;
}

const refuse = (problem: string): Reading => ({ statements: [], problem });

async function read(source: Source, { path, format, folder }: Document, files: string[]): Promise<Reading> {
  const file = await source.file(path);
  if (!file) return refuse("it is a link to no file of the project");
  if (file.size > maxDocumentBytes) return refuse(`it is larger than the limit of ${maxDocumentBytes / 1024} KiB`);
  const text = decodeText(await file.read())
    .replace(/\r\n?/g, "\n")
    .replaceAll("\u00A0", " ");
  if (text.includes("\0")) return refuse("it is not a text file");
  if (format === "greptile") {
    const { files: pointedTo, ...settings } = withinMs(maxMsPerDocument, () => readGreptile(text));
    const more = pointedTo
      .flatMap(({ path: name, scope }) => documentsAt(posix.join(folder, name), files, scope))
      .filter((one) => /\.(mdx?|txt)$/i.test(one.path));
    // They are there as background, so only their wording makes a rule.
    return { ...settings, more: more.map((one) => ({ ...one, folder, format: "guide" })) };
  }
  // Some Markdown, such as thousands of nested quotes, takes the parser very long.
  return withinMs(maxMsPerDocument, () => {
    const { globs, body } = splitFrontMatter(text);
    return { statements: statementsIn(body, format).map((statement) => ({ ...statement, paths: globs })) };
  });
}

async function configRules(source: Source, { rules = [] }: Pick<Config, "rules">): Promise<Rule[]> {
  if (rules.length === 0) return [];
  let labelOf = (index: number) => `rules[${index}] in the config`;
  for (const name of configFileNames) {
    const file = await source.file(name);
    if (!file || file.size > maxYamlBytes) continue;
    const { value, locate } = parseYamlFile(await file.read(), name, configSchema);
    // They may have come from --config or from the resource.
    if (locate && isDeepStrictEqual(value?.rules, rules))
      labelOf = (index) => `${name}:${locate(["rules", index]).line}`;
  }
  return rules.map((entry, index) => {
    const { text, paths = [], forbid } = typeof entry === "string" ? { text: entry, forbid: undefined } : entry;
    const statement = {
      text,
      paths: within("", [paths].flat()),
      forbid: forbid === undefined ? forbid : [forbid].flat(),
    };
    return ruleOf(statement, { kind: "config", label: labelOf(index) });
  });
}

function ruleOf({ text: whole, paths, forbid }: Statement, origin: Origin): Rule {
  const text = shorten(oneLine(whole), maxRuleLength);
  return { id: ruleIdOf({ text, paths }), text, ...(paths && { paths }), ...(forbid && { forbid }), origin };
}

/** The first of each, so that a file and its link or copy count once. */
export const withoutRepeats = (rules: Rule[]): Rule[] => distinct(rules, ({ id }) => id);
