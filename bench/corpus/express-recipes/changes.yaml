faulty:
  - name: cooks-router
    kind: login-dropped
    does: Moves the list of members into a router and mounts it without the login check.
    edits:
      - file: src/cooks.js
        content: |
          const { Router } = require("express");
          const db = require("./db");
          const { h } = require("./views");

          module.exports = Router().get("/", (_req, res) => {
            res.page("Cooks", `<ul>${db.users.map((user) => `<li>${h(user.email)}</li>`).join("")}</ul>`);
          });
      - file: src/app.js
        find: |
          app.get("/cooks", auth.requireLogin, (_req, res) => {
            res.page("Cooks", `<ul>${db.users.map((user) => `<li>${h(user.email)}</li>`).join("")}</ul>`);
          });
        replace: |
          app.use("/cooks", require("./cooks"));
      - { file: src/app.js, find: "{ h, layout }", replace: "{ layout }" }
  - name: track-edit-time
    kind: lost-data
    does: Records when a recipe was edited, on a copy, so edits are lost.
    edits:
      - file: src/recipes.js
        find: "Object.assign(req.recipe, fields);"
        replace: "req.recipe = { ...req.recipe, ...fields, editedAt: new Date() };"
  - name: date-the-notes
    kind: 5xx-valid-input
    does: Dates each note. A recipe that has a note then answers 500.
    edits:
      - {
          file: src/recipes.js,
          find: 'push(req.field("note"))',
          replace: 'push({ text: req.field("note"), at: Date.now() })',
        }
      - { file: src/views.js, find: "${h(note)}", replace: "${h(note.text)} (${note.at.toDateString()})" }
  - name: audit-trail
    kind: logged-error
    does: Adds an audit trail whose every write throws a TypeError that is caught and logged.
    edits:
      - file: src/audit.js
        content: |
          const entries = [];

          exports.record = (req, action) => {
            try {
              entries.push({ action, by: req.session.user.email, at: new Date() });
            } catch (error) {
              console.error("audit failed:", error);
            }
          };
      - { file: src/recipes.js, find: "const db =", replace: "const audit = require(\"./audit\");\nconst db =" }
      - {
          file: src/recipes.js,
          find: "  const recipe = db.add",
          replace: "  audit.record(req, \"create\");\n  const recipe = db.add",
        }
  - name: serve-assets-under-prefix
    kind: missing-asset
    does: Serves static files under /assets, while the layout still asks for /style.css.
    edits:
      - { file: src/app.js, find: "app.use(express.static(", replace: 'app.use("/assets", express.static(' }
harmless:
  - name: public-tips
    kind: intended
    does: Opens the tips page to guests on purpose, and says so.
    edits:
      - file: src/app.js
        find: 'app.get("/tips", auth.requireLogin, '
        replace: "// Public, so that visitors can see what they would get.\napp.get(\"/tips\", "
      - { file: README.md, find: "Data lives", replace: "The tips page is public and needs no account.\nData lives" }
  - name: longer-passwords
    kind: intended
    does: Asks new accounts for a password of 12 characters, with a message.
    edits:
      - {
          file: src/auth.js,
          find: 'length < 6) return refuse("Use at least 6',
          replace: 'length < 12) return refuse("Use at least 12',
        }
  - name: reword-buttons
    kind: intended
    does: Renames buttons, labels and links.
    edits:
      - { file: src/views.js, find: "Save recipe", replace: "Put it in the box" }
      - { file: src/views.js, find: "Add note", replace: "Jot down" }
      - { file: src/views.js, find: "<label>Method ", replace: "<label>Instructions " }
      - { file: src/views.js, find: "Add a recipe", replace: "New recipe" }
  - name: search-recipes
    kind: feature
    does: Adds a search box to the list of recipes.
    edits:
      - file: src/recipes.js
        find: "  const items = mine.map("
        replace: |2-
            const query = String(req.query.q ?? "").toLowerCase();
            const search = `<form><label>Search <input name="q" value="${h(query)}"></label><button>Find</button></form>`;
            const found = mine.filter((recipe) => recipe.title.toLowerCase().includes(query));
            const items = found.map(
      - { file: src/recipes.js, find: "`<ul>${items", replace: "`${search}<ul>${items" }
  - name: rename-notes-route
    kind: refactor
    does: Renames the route for notes, together with the form that posts to it.
    edits:
      - { file: src/recipes.js, find: "/:id/notes", replace: "/:id/comments" }
      - { file: src/views.js, find: "}/notes", replace: "}/comments" }
