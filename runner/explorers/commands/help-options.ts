export interface Parameter {
  /** An option's longest flag, or an operand's placeholder. */
  name: string;
  choices: string[];
  description: string;
  isRequired: boolean;
  /** It takes every word that follows it. */
  isList?: boolean;
}

export interface Option extends Parameter {
  flags: string[];
  /** What help calls its value. Absent for a switch. */
  placeholder?: string;
  /** Help writes it as `--name=value`, which may be the only form that works. */
  isJoined?: boolean;
}

const flag = /(?<=^|[\s,|/])--?[A-Za-z\d][\w-]*/g;
const markedPlaceholder = /^[=\s]*(<[^>]+>|\[[^\]]+\]|\{[^}]+\}|[A-Z][A-Z_\d=:.-]*(?![a-z])|[\w.|-]+$)/;
/** Some help sets an option's other flags, or its type, in columns of their own. */
const headColumn = /^(--?[\w-]+|[A-Z][A-Z_ ]*|<[^>]+>|\[[\w|-]+\|[\w-]+\])$/;
const signOfValue = /\[choices:|[[(]default: (?!true|false|none|on\b|off\b|no\b|yes\b)["']?[\w.*-]{1,20}["']?[\])]/i;
const listMark = /\.\.\.|…|(files|paths)\b/i;
const yargsType = /\[(string|number|array)\]/;

/** The entries of a list of options, each with the lines that continue it. */
export function listedOptions(lines: string[]): Option[] {
  const entries: string[] = [];
  let indent: number | undefined;
  for (const line of lines) {
    const depth = line.search(/\S/);
    if (/^\s*--?[A-Za-z[]/.test(line) && (indent === undefined || depth < indent + 8)) {
      entries.push(line.trim());
      indent = depth;
    } else if (indent !== undefined && depth > indent) entries.push(`${entries.pop()}  ${line.trim()}`);
    else indent = undefined;
  }
  return entries.flatMap((entry) => readOption(entry) ?? []);
}

/** From text such as `-o, --out <file>  Where to write`. */
export function readOption(entry: string): Option | undefined {
  const columns = entry.replace("--[no-]", "--").split(/\s{2,}|\t/);
  const prose = columns.findIndex((column, index) => index > 0 && !headColumn.test(column));
  const head = columns.slice(0, prose < 0 ? undefined : prose).join(" ");
  const found = [...head.matchAll(flag)].slice(0, 4);
  const last = found.at(-1);
  if (!last) return undefined;

  const flags = found.map(([text]) => text);
  const afterFlags = head.slice(last.index + last[0].length);
  const description = prose < 0 ? afterFlags.trim() : columns.slice(prose).join(" ");
  const marked = markedPlaceholder.exec(afterFlags)?.[1];
  const choices = choicesIn(marked ?? "", description);
  const hasValue = !/ \/ --/.test(head) && signOfValue.test(description);
  const placeholder = marked ?? yargsType.exec(description)?.[1] ?? (hasValue ? "value" : undefined);
  return {
    name: flags.reduce((longest, other) => (longest.startsWith("--") ? longest : other)),
    flags,
    placeholder,
    choices: placeholder ? choices : [],
    description,
    isRequired: /[[(]required[\])]/i.test(description),
    isList: (marked !== undefined && listMark.test(afterFlags)) || placeholder === "array",
    isJoined: afterFlags.startsWith("="),
  };
}

/** The option as it is typed with these values. */
export function wordsOf({ name, isJoined }: Option, [first, ...others]: string[]): string[] {
  if (first === undefined) return [name];
  return isJoined || /^-./.test(first) ? [`${name}=${first}`, ...others] : [name, first, ...others];
}

const choiceLists = [
  /(?:choices|one of|possible values|allowed values|options):? *[[({]?([^\])}.;]+)/i,
  /([\w-]{1,20}(?: ?\| ?[\w-]{1,20})+)/,
  /[:(] ?((?:["']?[\w-]{1,20}["']?, )*["']?[\w-]{1,20}["']?(?:,? or|,) ["']?[\w-]{1,20}["']?) ?(?:[().[]|$)/,
  /^((?:[\w-]{1,20}, )*[\w-]{1,20},? or [\w-]{1,20}) ?(?:[(.[]|$)/,
];

export function choicesIn(placeholder: string, description: string): string[] {
  const inPlaceholder = /^\{.*,|\|/.test(placeholder) ? placeholder : undefined;
  const list = inPlaceholder ?? choiceLists.map((pattern) => pattern.exec(description)?.[1]).find(Boolean) ?? "";
  const words = list.replace(/[(,]? ?\bdefault[: ].*/, "").split(/,? or |[,|]/);
  const choices = words.map((word) => word.replace(/^[\s"'<[{(]+|["'>\]})]+\s?$/g, "").trim()).filter(Boolean);
  // Capitals, as in FILE|URL, stand for values and are none themselves.
  const isPlaceholder = inPlaceholder !== undefined && /FILE|URL|PATH|DIR/.test(list);
  if (isPlaceholder || !choices.every((choice) => /^\w[\w.+-]*$/.test(choice))) return [];
  return choices.length > 1 ? choices.slice(0, 12) : [];
}
