import { button, el } from "./dom.js";
import { addCard, columns, getCards, removeCard, updateCard } from "./store.js";

function rename(card) {
  const title = prompt("New title", card.title);
  if (title) updateCard(card.id, { title });
}

function cardView(card) {
  const advance = button("Move right", () => updateCard(card.id, { column: card.column + 1 }));
  advance.disabled = card.column === columns.length - 1;
  const edit = button("Rename", () => rename(card));
  const remove = button("Delete", () => confirm("Delete this card?") && removeCard(card.id));
  return el("li", {}, el("p", {}, card.title), advance, edit, remove);
}

function columnView(name, index) {
  const cards = getCards().filter((card) => card.column === index);
  return el("section", {}, el("h2", {}, name), el("ul", {}, ...cards.map(cardView)));
}

export function boardView() {
  const input = el("input", { required: true });
  const form = el("form", {}, el("label", {}, "New card ", input), el("button", {}, "Add"));
  form.onsubmit = (event) => {
    event.preventDefault();
    addCard(input.value.trim());
  };
  return el("main", {}, form, el("div", { className: "columns" }, ...columns.map(columnView)));
}
