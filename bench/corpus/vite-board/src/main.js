import "./style.css";
import { boardView } from "./board.js";
import { el } from "./dom.js";
import { settingsView } from "./settings.js";
import { statsView } from "./stats.js";

const routes = [
  { hash: "#/", label: "Board", view: boardView },
  { hash: "#/stats", label: "Statistics", view: statsView },
  { hash: "#/settings", label: "Settings", view: settingsView },
];

function render() {
  const route = routes.find(({ hash }) => hash === location.hash) ?? routes[0];
  const nav = el("nav", {}, ...routes.map(({ hash, label }) => el("a", { href: hash }, label)));
  document.querySelector("#app").replaceChildren(nav, route.view());
}

window.addEventListener("hashchange", render);
window.addEventListener("cardschange", render);
render();
