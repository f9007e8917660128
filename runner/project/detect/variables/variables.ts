import type { Detection } from "../detection.ts";
import type { Folder } from "../folder.ts";
import { exampleFileIn, expand, readEnvFile } from "./env-file.ts";
import { type Read, variablesRead } from "./reads.ts";
import { account, isPlaceholder, kindOfVariable, secretFor, sqliteFile, valueFor } from "./values.ts";

const serverUrl = /^(postgres(ql)?|mysql|mariadb|mongodb|rediss?|amqps?|smtps?)(\+\w+)?:\/\//;
const maxExampleVariables = 200;
const maxValueLength = 1000;
const maxDecoys = 20;

export interface Variables extends Pick<Detection, "env" | "leftOut"> {
  /** The file that names each. */
  decoys: Record<string, string>;
}

interface Variable {
  name: string;
  from: string;
  /** Absent when no example file has the variable. */
  example?: string;
  read?: Read;
}

type Choice = { value: string } | { decoy: true } | { leftOut: string } | undefined;

/** Values for the variables that the project's example file lists and its source reads. */
export function detectVariables(folder: Folder, { toolchain, starts }: Detection): Variables {
  const file = exampleFileIn(folder);
  const examples = new Map([...readEnvFile(folder.text(file))].slice(0, maxExampleVariables));
  // The app loads a committed .env by itself, and a variable of ours would come before it.
  const committed = readEnvFile(folder.text(".env"));
  const reads = variablesRead(folder);
  const names = [...new Set([...examples.keys(), ...reads.keys()])].filter((name) => !committed.get(name));
  const isPython = toolchain?.runtime === "python";
  const isPrismaOnSqlite = folder.own(/\.prisma$/, /provider *= *"sqlite"/).length > 0;
  const sqliteUrl = isPython ? `sqlite:///${sqliteFile}` : isPrismaOnSqlite ? `file:./${sqliteFile}` : undefined;
  const facts = { sqliteUrl, serves: starts.length > 0, names };

  const variables: Variables = { env: {}, decoys: {}, leftOut: [] };
  const lookUp = (name: string) => variables.env[name]?.value ?? committed.get(name) ?? examples.get(name);
  for (const name of names) {
    const read = reads.get(name);
    const written = examples.get(name);
    const example = written && expand(written, lookUp).slice(0, maxValueLength).replaceAll("\0", "");
    const from = example === undefined ? (read?.from ?? file) : file;
    const choice = choose({ name, from, example, read }, facts);
    if (!choice) continue;
    if ("value" in choice) variables.env[name] = { value: choice.value, from };
    else if ("leftOut" in choice) variables.leftOut.push(`${name} of ${from}: ${choice.leftOut}.`);
    else if (Object.keys(variables.decoys).length < maxDecoys) variables.decoys[name] = from;
  }
  return variables;
}

interface Facts {
  /** Where the stack can do with a file for its database. */
  sqliteUrl?: string;
  serves: boolean;
  names: string[];
}

function choose(variable: Variable, facts: Facts): Choice {
  const { name, example, read } = variable;
  const usable = example === undefined || isPlaceholder(example) ? undefined : example;
  if (/(^|_)PIN$/.test(name)) return { leftOut: "a PIN would only keep the explorers out" };
  switch (kindOfVariable(name)) {
    case "machine":
      return undefined;
    case "own-secret":
      if (example === undefined && read?.hasDefault) return undefined;
      return { value: usable && usable.length >= 32 ? usable : secretFor(name) };
    case "password":
      return facts.serves ? { value: usable ?? read?.fallback ?? account.password } : undefined;
    case "own-token":
      // Unless the project hands one out, it would only lock the explorers out.
      if (example === undefined || (!usable && read?.isSwitch)) return undefined;
      return { value: usable ?? secretFor(name).slice(0, 32) };
    case "outside-secret":
      return read?.isSwitch ? { leftOut: "setting it would switch on an outside service" } : { decoy: true };
    default:
      return accountName(variable, usable, facts) ?? setting(variable, usable, facts);
  }
}

/** The name that goes with a password. */
function accountName({ name, read }: Variable, usable: string | undefined, { names, serves }: Facts): Choice {
  const [, prefix, field] = /^(\w*?)(USERNAME|USER|LOGIN|EMAIL)$/.exec(name) ?? [];
  const hasPassword = names.some((other) => other.startsWith(`${prefix}PASS`) && kindOfVariable(other) === "password");
  if (!serves || !hasPassword) return undefined;
  return { value: usable ?? read?.fallback ?? (field === "EMAIL" ? account.email : account.user) };
}

function setting({ name, example, read }: Variable, usable: string | undefined, { sqliteUrl }: Facts): Choice {
  const isOptional = read?.hasDefault || read?.isSwitch;
  const sqlite = sqliteUrl && !isOptional ? { value: sqliteUrl } : undefined;
  if (name === "DATABASE_URL" && usable === undefined && sqlite) return sqlite;
  if (example === undefined) {
    // Django's settings often take these from variables, and refuse every request without them.
    const isHostList = /^(DJANGO_)?ALLOWED_HOSTS$/.test(name) && read?.from.endsWith(".py") && !read.fallback;
    return isHostList ? { value: "localhost" } : undefined;
  }
  if (serverUrl.test(example)) {
    if (sqlite && /^(postgres|mysql|maria)\w*(\+psycopg2?|\+pymysql)?:/.test(example)) return sqlite;
    return isOptional ? { leftOut: "it names a server that a side does not have" } : { value: example };
  }
  if (name === "PORT") return Number(usable) >= 1024 && Number(usable) < 65_536 ? { value: example } : undefined;
  if (/(^|_)DSN$|WEBHOOK/.test(name)) return { leftOut: "setting it would switch on an outside service" };
  if (usable !== undefined) return { value: usable };
  if (isOptional || example === "") return undefined;
  return { value: valueFor(name) };
}
