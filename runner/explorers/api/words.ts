import { escapeRegExp } from "../../../lib/text.ts";
import { type Route, wordsOf } from "./route.ts";

export const plain = (name: string) => name.toLowerCase().replace(/[^a-z]/g, "");
export const singular = (word = "") =>
  plain(word)
    .replace(/ies$/, "y")
    .replace(/(?<=x|ss|ch|sh)es$|(?<!s)s$/, "");

/** `order` for `/api/orders/{id}`. */
export const nounOf = ({ path }: Route) => singular(wordsOf(path).at(-1));

/** Finds the name on its own, and as the start of one in camel case. */
export const asWord = (name: string) => new RegExp(`(?<![A-Za-z0-9])${escapeRegExp(name)}(?![a-z0-9])`);
