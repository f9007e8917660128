faulty:
  - name: rename-jobs-page
    kind: missing-asset
    does: Renames the jobs page and leaves the home page's link to it.
    edits:
      - { file: jobs.html, moveTo: careers.html }
      - { file: careers.html, find: <h1>Jobs, replace: <h1>Careers }
  - name: rename-guests-field
    kind: page-error
    does: Renames a field of the order form but not in its script, which throws on submit.
    edits:
      - { file: order.html, find: 'Guests <input name="guests"', replace: 'Portions <input name="portions"' }
  - name: toggle-hours-by-class
    kind: no-effect
    does: Shows the opening hours with a class while they stay hidden, so the button does nothing.
    edits:
      - { file: js/home.js, find: "hours.hidden = !hours.hidden;", replace: 'hours.classList.toggle("open");' }
      - { file: css/site.css, find: "label {", replace: ".hours.open {\n  display: block;\n}\n\nlabel {" }
  - name: tidy-stylesheets
    kind: missing-asset
    does: Renames the stylesheet, and misses the menu page.
    edits:
      - { file: css/site.css, moveTo: css/main.css }
      - { file: index.html, find: site.css, replace: main.css }
      - { file: order.html, find: site.css, replace: main.css }
      - { file: jobs.html, find: site.css, replace: main.css }
harmless:
  - name: move-scripts
    kind: refactor
    does: Moves the scripts to another folder, with the error that the home page already throws.
    edits:
      - { file: js/home.js, moveTo: scripts/home.js }
      - { file: js/menu.js, moveTo: scripts/menu.js }
      - { file: js/order.js, moveTo: scripts/order.js }
      - { file: index.html, find: js/home.js, replace: scripts/home.js }
      - { file: menu.html, find: js/menu.js, replace: scripts/menu.js }
      - { file: order.html, find: js/order.js, replace: scripts/order.js }
  - name: position-filled
    kind: removal
    does: Removes the jobs page and its link.
    edits:
      - { file: jobs.html, remove: true }
      - { file: index.html, find: ' <a href="jobs.html">Jobs</a>', replace: "" }
  - name: web-font-and-prices
    kind: feature
    does: Loads a font from a CDN, adds a bun and raises a price.
    edits:
      - file: menu.html
        find: "  </head>"
        replace: "    <link rel=\"stylesheet\" href=\"https://fonts.cdn.example/lora.css\" />\n  </head>"
      - { file: css/site.css, find: Georgia, replace: "Lora, Georgia" }
      - {
          file: menu.json,
          find: '4.5, "vegan": true },',
          replace: "4.8, \"vegan\": true },\n  { \"name\": \"Bun\", \"price\": 3, \"vegan\": false },",
        }
  - name: survive-blocked-counter
    kind: fix
    does: Stops the home page from throwing when the visit counter has not loaded, and drops a missing image.
    edits:
      - { file: js/home.js, find: visitCounter.count, replace: "visitCounter?.count" }
      - {
          file: index.html,
          find: "    <img src=\"img/shopfront.jpg\" alt=\"Our shop\" width=\"120\" />\n",
          replace: "",
        }
