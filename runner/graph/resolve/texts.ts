import {
  bindingOf,
  type Definition,
  type Expression,
  literalOf,
  receiverOf,
  spelling,
  unknown,
  verbOf,
} from "../facts.ts";
import { argumentFor, type Evaluator } from "./evaluator.ts";
import { type Frame, frameOf } from "./values.ts";

const maxTexts = 6;
const maxDepth = 12;

/** A part that the source does not show stands between these, with the name that it has there, if any. */
const [opening, closing] = ["\uE000", "\uE001"];
export const holes = /\uE000([^\uE001]*)\uE001/g;
const hole = (name = "") => `${opening}${name}${closing}`;

const placeholder = /(%[sdvq]|\{\w*\})/;

/** A placeholder names its value, gives its position, or takes the next. */
function filledIn(pattern: string, values: Expression[], named?: Map<string, Expression>): (string | Expression)[] {
  return pattern.split(placeholder).map((part, index) => {
    if (index % 2 === 0) return part;
    const key = part.slice(1, -1);
    return named?.get(key) ?? values[/^\d+$/.test(key) ? Number(key) : (index - 1) / 2] ?? unknown;
  });
}

/** Works out the strings that an expression may be, such as an address. */
export class Texts {
  readonly #evaluator: Evaluator;
  /** The functions whose parameters left holes. */
  readonly open = new Set<Definition>();
  #stepsLeft = 500;

  constructor(evaluator: Evaluator) {
    this.#evaluator = evaluator;
  }

  of(expression: Expression, frame?: Frame, depth = 0): string[] {
    const found = depth > maxDepth || this.#stepsLeft-- < 0 ? [] : this.#read(expression, frame, depth + 1);
    return found.length > 0 ? [...new Set(found)].slice(0, maxTexts) : [hole(spelling(expression))];
  }

  /** The first that has no hole. */
  whole(expression: Expression | undefined, frame?: Frame): string | undefined {
    return expression && this.of(expression, frame).find((text) => !text.includes(opening));
  }

  #read(expression: Expression, frame: Frame | undefined, depth: number): string[] {
    const of = (part: Expression | undefined, at: Frame | undefined) => this.of(part ?? unknown, at, depth);
    const joined = (parts: (string | Expression)[]) =>
      parts.reduce(
        (starts: string[], part) => {
          const ends = typeof part === "string" ? [part] : of(part, frame);
          return starts.flatMap((start) => ends.map((end) => (start + end).slice(0, 1000))).slice(0, maxTexts);
        },
        [""],
      );

    if (expression.kind === "text") return joined(expression.parts);
    if (expression.kind === "either")
      return expression.options.flatMap((option) => (option.kind === "instance" ? [] : of(option, frame)));
    const bound = expression.kind === "name" && bindingOf(expression);
    if (bound) return of(bound, frame);
    if (expression.kind === "parameter") {
      const use = frameOf(expression.of, frame);
      const given = use?.call && argumentFor(expression, use.call);
      if (given) return given.kind === "unknown" ? of(expression.fallback, frame) : of(given, use.caller);
      this.open.add(expression.of);
      return [hole(expression.name)];
    }
    if (expression.kind === "call") {
      const [verb, [first, ...rest], receiver] = [verbOf(expression), expression.arguments, receiverOf(expression)];
      if (/getenv|environ\.get|ENV\.fetch/i.test(spelling(expression.callee))) return [hole(literalOf(first))];
      if (/^(url\.JoinPath|path\.Join|URI\.join)$/.test(spelling(expression.callee)))
        return joined(expression.arguments.flatMap((part) => ["/", part]).slice(1));
      // JavaScript and Ruby ask the list, Python the separator, and Go takes both.
      const operands = /^join$/i.test(verb) ? [receiver, ...expression.arguments] : [];
      const [list, separator] = ["list", "text"].map((kind) => operands.find((one) => one?.kind === kind));
      if (list?.kind === "list" && separator) return joined(list.items.flatMap((item) => [separator, item]).slice(1));
      if (/^(path|resolve)$/.test(verb) && receiver && first && expression.within.unit.language === "java")
        return joined([receiver, first]);
      if (verb === "concat" && receiver) return joined([receiver, ...expression.arguments]);
      if (verb === "URL" && rest[0]) return joined([rest[0], first ?? unknown]);
      if (/^(URL|URI|Request|String|str|create|[pP]arse|urljoin|fromHttpUrl|fromUriString)$/.test(verb) && first)
        return joined(verb === "urljoin" ? expression.arguments : [first]);
      if (
        /^(toString|String|to_s|trim|r?strip|replace|freeze|chomp|queryParam|build(AndExpand)?|toUri(String)?)$/.test(
          verb,
        ) &&
        receiver
      )
        return of(receiver, frame);
      if (/^strings\.Trim/.test(spelling(expression.callee))) return of(first, frame);
      if (/^(Sprintf|format|formatted)$/.test(verb)) {
        const [pattern, values] = receiver?.kind === "text" ? [receiver, expression.arguments] : [first, rest];
        return of(pattern, frame).flatMap((text) => joined(filledIn(text, values, expression.named)));
      }
      return this.#evaluator
        .functions(this.#evaluator.callees(expression, frame))
        .flatMap((called) => of(called.definition.value, this.#evaluator.enter(called, expression, frame)));
    }
    return this.#evaluator.referents(expression, frame).flatMap((value) => {
      if (value.kind === "string") return of(value.text, value.frame);
      return value.kind === "defined" && value.definition.kind === "variable"
        ? of(value.definition.value, value.frame)
        : [];
    });
  }
}
