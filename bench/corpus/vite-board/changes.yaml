faulty:
  - name: ignore-unknown-routes
    kind: blank-page
    does: Draws nothing for an unknown route, which the start page with no hash now is.
    edits:
      - { file: src/main.js, find: " ?? routes[0];", replace: ";\n  if (!route) return;" }
  - name: dated-export
    kind: no-effect
    does: Dates the exported file and drops the click, so Export downloads nothing.
    edits:
      - file: src/settings.js
        find: 'el("a", { href, download: "board.json" }).click();'
        replace: |-
          const link = el("a", { href, download: `board-${new Date().toISOString().slice(0, 10)}.json` });
            document.body.append(link);
            link.remove();
  - name: name-the-next-column
    kind: page-error
    does: Names the next column in a tooltip, which throws once a card reaches the last column.
    edits:
      - file: src/board.js
        find: "  const edit ="
        replace: "  advance.title = `Move to ${columns[card.column + 1].toLowerCase()}`;\n  const edit ="
  - name: move-dom-helpers
    kind: broken-build
    does: Moves the DOM helpers and misses one import.
    edits:
      - { file: src/dom.js, moveTo: src/lib/dom.js }
      - { file: src/main.js, find: ./dom.js, replace: ./lib/dom.js }
      - { file: src/board.js, find: ./dom.js, replace: ./lib/dom.js }
      - { file: src/settings.js, find: ./dom.js, replace: ./lib/dom.js }
  - name: cache-cards
    kind: lost-data
    does: Caches the cards and saves them under a key that is never read, so a reload loses them.
    edits:
      - file: src/store.js
        find: 'export const getCards = () => JSON.parse(localStorage.getItem("cards")) ?? starter;'
        replace: |-
          let cache = JSON.parse(localStorage.getItem("cards")) ?? starter;

          export const getCards = () => cache;
      - {
          file: src/store.js,
          find: 'localStorage.setItem("cards",',
          replace: "cache = cards;\n  localStorage.setItem(\"board.cards\",",
        }
  - name: guard-actions
    kind: logged-error
    does: Catches and logs errors of buttons, and renames an import but not its use, so Delete only logs.
    edits:
      - file: src/dom.js
        find: 'export const button = (label, onclick) => el("button", { type: "button", onclick }, label);'
        replace: |-
          export function button(label, action) {
            const onclick = () => {
              try {
                action();
              } catch (error) {
                console.error(`${label} failed`, error);
              }
            };
            return el("button", { type: "button", onclick }, label);
          }
      - { file: src/store.js, find: "const removeCard", replace: "const deleteCard" }
      - { file: src/board.js, find: "getCards, removeCard,", replace: "deleteCard, getCards," }
harmless:
  - name: bump-vite
    kind: dependency
    does: Takes the next minor release of Vite.
    edits:
      - { file: package.json, find: 6.3.5, replace: 6.4.6 }
  - name: clear-done
    kind: feature
    does: Adds a button that removes finished cards, and does nothing while there are none.
    edits:
      - file: src/settings.js
        find: '  return el("main"'
        replace: |2-
            controls.push(button("Clear finished cards", () => setCards(getCards().filter((card) => card.column !== 2))));
            return el("main"
  - name: drop-statistics
    kind: removal
    does: Removes the statistics view and shows the counts in the column headings.
    edits:
      - { file: src/stats.js, remove: true }
      - { file: src/main.js, find: "import { statsView } from \"./stats.js\";\n", replace: "" }
      - { file: src/main.js, find: "  { hash: \"#/stats\", label: \"Statistics\", view: statsView },\n", replace: "" }
      - { file: src/board.js, find: 'el("h2", {}, name)', replace: 'el("h2", {}, `${name} (${cards.length})`)' }
  - name: delete-without-asking
    kind: intended
    does: Deletes a card without a dialog, and renames two buttons.
    edits:
      - { file: src/board.js, find: '"Delete", () => confirm("Delete this card?") && ', replace: '"Discard", () => ' }
      - { file: src/settings.js, find: '"Export"', replace: '"Download a backup"' }
