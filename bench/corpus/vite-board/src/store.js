export const columns = ["To do", "Doing", "Done"];

const starter = [{ id: "welcome", title: "Try the board", column: 0 }];

export const getCards = () => JSON.parse(localStorage.getItem("cards")) ?? starter;

export function setCards(cards) {
  localStorage.setItem("cards", JSON.stringify(cards));
  window.dispatchEvent(new Event("cardschange"));
}

export const addCard = (title) => setCards([...getCards(), { id: crypto.randomUUID(), title, column: 0 }]);
export const removeCard = (id) => setCards(getCards().filter((card) => card.id !== id));

export function updateCard(id, fields) {
  setCards(getCards().map((card) => (card.id === id ? { ...card, ...fields } : card)));
}
