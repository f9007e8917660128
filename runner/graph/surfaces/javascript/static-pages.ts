import { servedFolder } from "../../../explorers/crawler/source-hints.ts";
import { fileOf, type Unit } from "../../facts.ts";
import { page, type Surface } from "../surface.ts";

const filledIn =
  /(^|\/)_?(templates?|views?|partials|includes|layouts|components|fragments|emails?|app)\/|(^|\/)app\.html$|\.\w+\.html$/;

/** An HTML file that is served as it is. */
export function staticPages(unit: Unit): Surface[] {
  if (!/\.html?$/.test(unit.path) || filledIn.test(unit.path)) return [];
  const path = unit.path.replace(servedFolder, "").replace(/(^|\/)index\.html?$/, "");
  return [page(path, unit, { start: 0, end: 0 }, [fileOf(unit)])];
}
