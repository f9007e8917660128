const search = document.querySelector("#search");
const cards = [...document.querySelectorAll("[data-keywords]")];

search.addEventListener("input", () => {
  const wanted = search.value.trim().toLowerCase();
  for (const card of cards) card.hidden = !card.dataset.keywords.toLowerCase().includes(wanted);
  document.querySelector("#no-matches").hidden = cards.some((card) => !card.hidden);
});
