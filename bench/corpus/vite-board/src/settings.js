import { button, el } from "./dom.js";
import { getCards, setCards } from "./store.js";

function exportBoard() {
  const href = URL.createObjectURL(new Blob([JSON.stringify(getCards())], { type: "application/json" }));
  el("a", { href, download: "board.json" }).click();
}

async function importBoard(file, status) {
  try {
    const cards = JSON.parse(await file.text());
    if (!cards.every((card) => typeof card.title === "string")) throw new Error("not cards");
    setCards(cards);
  } catch {
    status.textContent = "That file is not a board.";
  }
}

export function settingsView() {
  const status = el("p", { role: "status" });
  const picker = el("input", { type: "file", onchange: () => importBoard(picker.files[0], status) });
  const controls = [button("Export", exportBoard), el("label", {}, "Import ", picker)];
  return el("main", {}, el("h2", {}, "Settings"), ...controls, status);
}
