import { expect, test } from "vitest";
import { targetOf } from "./naming.ts";
import { pairControls } from "./pairing.ts";

const button = (name, selector, more = {}) => ({
  ...{ kind: "button", name, ownsName: true, selector, testId: "", key: "", type: "button", group: "", href: "" },
  ...more,
});
const link = (name, path) => button(name, `a[href="${path}"]`, { kind: "link", href: `http://localhost${path}` });
const targets = (head, base) => pairControls(head, base).map((pair) => pair.base && targetOf(pair));

test("a control that has moved keeps its name, and one that is renamed is found by its id", () => {
  const base = [button("Save", "div > button"), button("Export", "#out", { key: "out" })];
  const head = [button("Download", "#out", { key: "out" }), button("Save", "nav > button"), button("Share", "#share")];
  expect(targets(head, base)).toEqual([{ css: "#out" }, "Save", undefined]);
});

test("links with random ids are the same link, and no id gets into the step", () => {
  const [head, base] = ["a8f3c2d91b", "77e0b1c4aa"].map((id) => [
    { ...link(`Order ${id}`, `/orders/${id}`), selector: "li > a" },
  ]);
  expect(targets(head, base)).toEqual([{ css: "li > a" }]);
});

test("a control that only its place pairs is a guess", () => {
  expect(pairControls([button("Undo", "p > button")], [button("Redo", "p > button")])).toMatchObject([
    { isGuess: true },
  ]);
});
