import { el } from "./dom.js";
import { columns, getCards } from "./store.js";

export function statsView() {
  const count = (index) => getCards().filter((card) => card.column === index).length;
  const rows = columns.map((name, index) => el("li", {}, `${name}: ${count(index)}`));
  return el("main", {}, el("h2", {}, "Statistics"), el("ul", {}, ...rows));
}
