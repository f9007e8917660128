import { type Route, wordsOf } from "./route.ts";

export const plain = (name: string) => name.toLowerCase().replace(/[^a-z]/g, "");
export const singular = (word = "") =>
  plain(word)
    .replace(/ies$/, "y")
    .replace(/(?<=x|ss|ch|sh)es$|(?<!s)s$/, "");

/** `order` for `/api/orders/{id}`. */
export const nounOf = ({ path }: Route) => singular(wordsOf(path).at(-1));
