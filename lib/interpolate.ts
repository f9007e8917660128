export class InterpolationError extends Error {}

export interface Variables {
  get(name: string): string | undefined;
  /** Told of each variable that was taken as empty. */
  onUnset?(name: string): void;
}

const maxLength = 128 * 1024;
const maxDepth = 20;
const braced = /^([A-Za-z_]\w*)(?:(:?)([-+?])(.*))?$/s;

/** Fills in `$NAME` and `${NAME}`, with `-`, `+` and `?` after the name as in a POSIX shell. `$$` is a dollar. */
export function interpolate(text: string, variables: Variables, depth = 0): string {
  if (depth > maxDepth) throw new InterpolationError(`nests more than ${maxDepth} variables`);
  const start = /\$(\$|\{|[A-Za-z_]\w*)/g;
  let [result, done] = ["", 0];
  for (let match = start.exec(text); match; match = start.exec(text)) {
    const [, next = ""] = match;
    const end = next === "{" ? closingBrace(text, start.lastIndex) : undefined;
    const expression = end === undefined ? next : text.slice(start.lastIndex, end);
    result += text.slice(done, match.index) + (next === "$" ? "$" : evaluate(expression, variables, depth));
    if (result.length > maxLength)
      throw new InterpolationError(`is longer than ${maxLength} characters once filled in`);
    done = end === undefined ? start.lastIndex : end + 1;
    start.lastIndex = done;
  }
  return result + text.slice(done);
}

function closingBrace(text: string, from: number): number {
  for (let index = from, open = 1; index < text.length; index += 1) {
    open += Number(text[index] === "{") - Number(text[index] === "}");
    if (open === 0) return index;
  }
  throw new InterpolationError("has a ${ that is never closed. Write $$ for a dollar");
}

function evaluate(expression: string, variables: Variables, depth: number): string {
  const [, name, colon, operator, operand = ""] = braced.exec(expression) ?? [];
  if (!name) throw new InterpolationError(`has \${${expression}}, which names no variable. Write $$ for a dollar`);
  const value = variables.get(name);
  const isSet = colon ? Boolean(value) : value !== undefined;
  const other = () => interpolate(operand, variables, depth + 1);
  if (operator === "+") return isSet ? other() : "";
  if (value !== undefined && isSet) return value;
  if (operator === "-") return other();
  if (operator === "?") throw new InterpolationError(`needs the variable ${name}${operand && ` (${operand})`}`);
  variables.onUnset?.(name);
  return "";
}
