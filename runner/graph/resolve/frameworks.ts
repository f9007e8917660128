import { type Call, spelling, unknown } from "../facts.ts";
import type { Evaluator } from "./evaluator.ts";
import { collectionOf, definitionsIn, type Frame, itemsOf, none, type Value } from "./values.ts";

// How the project's values come back out of React, Vue and dependency containers.
// A ref or a context is a collection of one, which `current` or `value` takes out.

const holds = /^(useRef|createRef|createContext|ref|shallowRef)$/;
const wraps = /^(useCallback|memo|forwardRef|observer|reactive|debounce|throttle)$/;
const provides = /(^|\.)(inject|(app|module\w*|\w*[cC]ontainer|\w*[iI]njector)\.(get|resolve))$/;

const nameOf = (call: Call) => spelling(call.callee).replace(/^(React|_)\./, "");

export function frameworkResult(call: Call, frame: Frame | undefined, evaluator: Evaluator): Value[] {
  const name = nameOf(call);
  const given = () => evaluator.values(call.arguments[0] ?? unknown, frame);
  const declared = () => evaluator.values(call.typeArguments?.[0] ?? unknown, frame);
  if (wraps.test(name)) return given();
  if (holds.test(name)) return [collectionOf(() => (call.typeArguments ? declared() : given()))];
  if (name === "useContext" || name === "use") return itemsOf(given());
  if (name === "useMemo") return [...declared(), ...evaluator.results(given())];
  if (name === "computed") return [collectionOf(() => evaluator.results(given()))];
  if (name === "useState") {
    const first = (value: Value) => (definitionsIn([value], "function").length ? evaluator.results([value]) : value);
    return [collectionOf((index) => (index === 1 ? none : call.typeArguments ? declared() : given().flatMap(first)))];
  }
  if (!provides.test(name)) return none;
  const classes = definitionsIn(given(), "class");
  return call.typeArguments ? declared() : classes.map((definition) => ({ kind: "instance", definition }));
}

/** The props of a component that is wrapped. */
export function frameworkExpectation(call: Call, frame: Frame | undefined, evaluator: Evaluator): Value[] {
  const props = call.typeArguments?.[["memo", "forwardRef"].indexOf(nameOf(call))];
  return props ? [{ kind: "callback", parameters: [evaluator.values(props, frame)] }] : none;
}
