import { distinct } from "../../../../lib/lists.ts";
import type { Fields, Shape } from "../shape.ts";
import { argumentsAt, blockAt, captures, literalsIn } from "./syntax.ts";

/** The words for each type in zod, Joi, JSON Schema, Python and Go. The first to appear in a declaration wins. */
const typeWords =
  /(?<array>\b(?:array|[lL]ist|set)\b|^\*?\[\]|ListField|ManyToMany)|(?<object>\b(?:object|dict|record|map)\b)|(?<boolean>\b[bB]ool)|(?<integer>\bu?int(?:eger|\d*)\b|Integer|conint)|(?<number>\b(?:number|[fF]loat|Decimal))|(?<string>\b(?:str|string|String)\b|Char|Text)/;

/** The shape that a field's declaration gives it, such as `z.string().max(80)` or `int = Field(ge=1)`. */
function declaredShape(declaration: string): Shape {
  const groups = Object.entries(typeWords.exec(declaration)?.groups ?? {});
  const type = groups.find(([, found]) => found)?.[0];
  const bound = (words: string) => {
    const found = new RegExp(String.raw`\b(?:${words})(?:\(|=|: )(-?\d+)`).exec(declaration)?.[1];
    return found === undefined ? undefined : Number(found);
  };
  const [low, high] = [
    bound("min|gte?|ge|minimum|min_length|minLength"),
    bound("max|lte?|le|maximum|max_length|maxLength"),
  ];
  const choices = /(?:enum|Literal|valid|oneOf|choices)\W{1,4}(["'][^\])]*)/.exec(declaration)?.[1];
  const values = choices ? literalsIn(choices) : /oneof=([\w ]+)/.exec(declaration)?.[1]?.split(" ");
  const format = /datetime|time\.Time|DateTime/.test(declaration)
    ? "date-time"
    : /\b(email|url|uuid|date)|(Email|Url|UUID|Date)/.exec(declaration)?.[0].toLowerCase();
  const inner = declaration.replace(typeWords, "");
  return {
    type,
    format,
    enum: values,
    pattern: /(?:pattern|regex)(?:=r?["']|: ["']|\(\/)([^"'/\n]+)/.exec(declaration)?.[1],
    ...(type === "string" ? { minLength: low, maxLength: high } : { minimum: low, maximum: high }),
    items: type === "array" && inner.length < 300 ? declaredShape(inner) : undefined,
  };
}

/** The Python classes that a request is read into, with those that they extend. The others are for tables and replies. */
function inputClasses(code: string): string[] {
  const classes = [...code.matchAll(/^class (\w+)\(([^)\n]*)\)/gm)].filter(
    ([, , bases = ""]) => !/table=True|Enum/.test(bases),
  );
  const signature = /^\s*@[\s\S]{0,2000}?\bdef \w+(\([\s\S]{0,2000}?)\)( ->.*)?:\n/.exec(code)?.[1] ?? "";
  const wanted = new Set(captures(signature, /: (?:\w+\.)?(\w+)/g));
  const inputs = classes.filter(([, name = "", bases = ""]) => {
    const isInput =
      wanted.has(name) ||
      /Serializer|Schema|Form\b/.test(bases) ||
      new RegExp(String.raw`\b${name}(\(\*\*|\.model_validate\()(request|data|body)`).test(code);
    for (const base of isInput ? bases.split(/, ?/) : []) wanted.add(base);
    return isInput;
  });
  return inputs.map(({ index }) => blockAt(code, index));
}

/** The fields of the models and schemas in a handler's code. */
export function modelFields(code: string): Fields {
  const pairs = (text: string, pattern: RegExp) =>
    [...text.matchAll(pattern)].map(([, name = "", rest = ""]) => [name, rest]);
  const classes = inputClasses(code);
  const objects = [...code.matchAll(/\.(?:object|Object|strictObject)\(\{|\bproperties: \{/g)].slice(0, 2);
  const declarations = [
    ...classes.flatMap((block) => pairs(block, /^ {2,4}([a-z]\w*)(?:: | = (?=\w+\.\w+\())(.+)/gm)),
    ...objects.flatMap(({ 0: found, index }) =>
      argumentsAt(code, index + found.length - 1).parts.flatMap((part) => pairs(part, /^["']?(\w+)["']?: (.+)/gs)),
    ),
    ...pairs(
      code.replace(/^type \w*(?:[rR]esponse|Error)\w* struct \{[^}]*/gm, ""),
      /^\s+\w+ +(?=[^`\n]{1,60}`[^`\n]*json:"(\w+))(.+)/gm,
    ),
    ...captures(code, /\bfields = ([[(][^\])]*)/g)
      .flatMap(literalsIn)
      .map((name) => [name, ""]),
    ...captures(code, /\b(?:body|check)\(["'](\w+["']\).*)/g).map((chain) => [
      /^\w+/.exec(chain)?.[0],
      chain.replace(/\bis(?=[A-Z])/g, "").toLowerCase(),
    ]),
  ];
  const written = declarations.filter(([name = ""]) => !/^(id|created_?at|updated_?at|model_config)$/i.test(name));
  const firstOfEach = distinct(written, ([name]) => name?.toLowerCase());
  return Object.fromEntries(
    firstOfEach.slice(0, 40).map(([name, declaration = ""]) => [name, declaredShape(declaration)]),
  );
}

/** FastAPI reads a request by the parameters of the handler. */
export function signatureInputs(
  code: string,
  pathParams: string[],
): Record<"params" | "query" | "headers" | "form", Fields> {
  const inputs = { params: {} as Fields, query: {} as Fields, headers: {} as Fields, form: {} as Fields };
  const start = /^\s*@/.test(code) ? /\bdef \w+\(/.exec(code) : null;
  for (const part of start ? argumentsAt(code, start.index + start[0].length - 1).parts : []) {
    const [, name, declaration = ""] = /^([a-z]\w*): (.+)/s.exec(part) ?? [];
    if (declaration.includes("PasswordRequestForm")) Object.assign(inputs.form, { username: {}, password: {} });
    if (!name || /Depends|Cookie|UploadFile|\bFile\(/.test(declaration)) continue;
    const shape = { ...declaredShape(declaration), isRequired: !/=(?! ?\w+\(\.\.\.)/.test(declaration) };
    if (pathParams.includes(name)) inputs.params[name] = shape;
    else if (declaration.includes("Header(")) inputs.headers[name.replaceAll("_", "-")] = shape;
    else if (/\b(Form|Body)\(/.test(declaration)) inputs.form[name] = shape;
    else if ((shape.type ?? shape.format ?? shape.enum) && shape.type !== "object") inputs.query[name] = shape;
  }
  return inputs;
}
