import { type Call, receiverOf, spelling, unknown, verbOf } from "../facts.ts";
import type { Evaluator } from "./evaluator.ts";
import { type Collection, collectionOf, type Frame, itemsOf, none, type Value } from "./values.ts";

// How values pass through the languages' own collections and promises. A promise counts as its value.

const words = (list: string) => new Set(list.split(" "));
const givesItem = words(
  "get at find findLast pop shift first last fetch detect sample getOrDefault remove poll peek orElse orElseThrow next",
);
const givesSame = words(
  "filter slice sort toSorted reverse toReversed concat splice values copy select reject sort_by uniq compact to_a stream sorted toList collect findFirst toArray iterator",
);
const givesMapped = words("map flatMap flat_map");
const givesPairs = words("entries items each_with_index");
const copies =
  /^(Array\.from|(Weak)?Set|list|set|tuple|sorted|reversed|append|(List|Set)\.copyOf|Promise\.(all|allSettled))$/;
const passes = /^(Object\.(freeze|assign|create)|Promise\.resolve|structuredClone|Objects\.requireNonNull|new|make)$/;

const pairsOf = (items: () => Value[]) => collectionOf(() => [collectionOf((index) => (index === 0 ? none : items()))]);

/** What a call gives, if it is one of the language's own. */
export function builtinResult(call: Call, frame: Frame | undefined, evaluator: Evaluator): Value[] {
  const [verb, name] = [verbOf(call), spelling(call.callee)];
  const argument = (index: number) => evaluator.values(call.arguments[index] ?? unknown, frame);
  const typeArgument = (index: number) => evaluator.values(call.typeArguments?.[index] ?? unknown, frame);
  const returned = () => evaluator.results(argument(0));
  const held = () => evaluator.elements(argument(0));
  if (passes.test(name)) return call.arguments.flatMap((_, index) => argument(index));
  if (copies.test(name)) return [collectionOf((index) => [...typeArgument(0), ...itemsOf(argument(0), index)])];
  if (/^(Weak)?Map$/.test(name))
    return [collectionOf(() => [...typeArgument(1), ...itemsOf(itemsOf(argument(0)), 1)], true)];
  if (name === "Promise") return typeArgument(0);
  if (name === "Object.values") return [collectionOf(held)];
  if (name === "Object.entries" || name === "enumerate") return [pairsOf(held)];
  if (name === "Proxy") return argument(0);

  const receiver = evaluator.values(receiverOf(call) ?? unknown, frame);
  if (verb === "then") return returned();
  if (/^(catch|finally|bind|freeze|dup|tap)$/.test(verb)) return receiver;
  if (verb === "call" || verb === "apply") return evaluator.results(receiver);
  return receiver.flatMap((value) => {
    if (value.kind !== "collection") return none;
    if (givesItem.has(verb)) return value.items();
    if (givesSame.has(verb)) return collectionOf(value.items);
    if (givesPairs.has(verb)) return pairsOf(value.items);
    if (verb === "reduce") return [...typeArgument(0), ...argument(1)];
    if (verb === "flat") return collectionOf(() => itemsOf(value.items()));
    return givesMapped.has(verb)
      ? collectionOf(() => (verb === "map" ? returned() : [...returned(), ...itemsOf(returned())]))
      : none;
  });
}

/** What the language's own method expects as an argument. */
export function builtinExpectation(call: Call, frame: Frame | undefined, evaluator: Evaluator): Value[] {
  const [verb, receiver] = [verbOf(call), evaluator.values(receiverOf(call) ?? unknown, frame)];
  if (verb === "then" || verb === "tap") return [{ kind: "callback", parameters: [receiver] }];
  const items = itemsOf(receiver);
  if (items.length === 0) return none;
  if (/^(push|add|set|unshift)$/.test(verb)) return items;
  const parameters = verb === "reduce" ? [none, items] : /sort/i.test(verb) ? [items, items] : [items];
  return [{ kind: "callback", parameters }];
}

/** To loop over one of JavaScript's maps gives pairs. */
export const loopedOver = (map: Collection): Value[] => pairsOf(map.items).items();
