faulty:
  - name: extract-arrange
    kind: no-effect
    does: Extracts the ordering of rows and drops a result, so --reverse does nothing.
    edits:
      - file: lib/table.js
        find: "export function render"
        replace: |-
          export function arrange(rows, { sort, reverse, limit }) {
            const sorted = sort ? sortBy(rows, sort) : rows;
            if (reverse) sorted.toReversed();
            return limit ? sorted.slice(0, Number(limit)) : sorted;
          }

          export function render
      - { file: bin/csvtool.js, find: "parse, render, sortBy", replace: "arrange, parse, render" }
      - file: bin/csvtool.js
        find: |2
            let rows = options.sort ? sortBy(table.rows, options.sort) : table.rows;
            if (options.reverse) rows = rows.toReversed();
            if (options.limit) rows = rows.slice(0, Number(options.limit));
        replace: |2
            const rows = arrange(table.rows, options);
  - name: check-file-first
    kind: now-errors
    does: Checks that the file exists, which refuses the documented use with standard input.
    edits:
      - { file: bin/csvtool.js, find: "{ readFileSync", replace: "{ existsSync, readFileSync" }
      - file: bin/csvtool.js
        find: "  const text = orExit("
        replace: "  if (!existsSync(file)) program.error(`csvtool: ${file} does not exist`);\n  const text = orExit("
  - name: strip-byte-order-mark
    kind: crash
    does: Strips a byte order mark from the header, and throws a TypeError on empty input.
    edits:
      - { file: lib/table.js, find: 'header = "", ', replace: "header, " }
      - { file: lib/table.js, find: "header.split", replace: 'header.replace(/^\uFEFF/, "").split' }
  - name: faster-sort
    kind: wrong-result
    does: Compares cells as plain text, so numbers sort in the wrong order.
    edits:
      - file: lib/table.js
        find: 'a[column].localeCompare(b[column], "en", { numeric: true })'
        replace: "(a[column] < b[column] ? -1 : Number(a[column] > b[column]))"
harmless:
  - name: rename-limit
    kind: intended
    does: Renames --limit to --head, in the README too.
    edits:
      - { file: bin/csvtool.js, find: "--limit", replace: "--head" }
      - {
          file: bin/csvtool.js,
          find: "(options.limit) rows = rows.slice(0, Number(options.limit))",
          replace: "(options.head) rows = rows.slice(0, Number(options.head))",
        }
      - { file: README.md, find: "--limit", replace: "--head" }
  - name: markdown-format
    kind: feature
    does: Adds Markdown as an output format.
    edits:
      - { file: bin/csvtool.js, find: '"json"]', replace: '"json", "md"]' }
      - file: lib/table.js
        find: "  return `${lines.map("
        replace: |2-
            if (format === "md") {
              const ruled = lines.toSpliced(1, 0, Array(columns.length).fill("---"));
              return ruled.map((cells) => `| ${cells.join(" | ")} |\n`).join("");
            }
            return `${lines.map(
  - name: refuse-bad-numbers
    kind: fix
    does: Refuses a limit or a stats column that is not a number, with a message, where it printed nonsense.
    edits:
      - file: bin/csvtool.js
        find: "  const chosen ="
        replace: |2-
            if (options.limit && !/^\d+$/.test(options.limit)) program.error("csvtool: --limit must be a whole number");
            const chosen =
      - file: bin/csvtool.js
        find: "  const sum ="
        replace: |2-
            if (values.some(Number.isNaN)) program.error(`csvtool: ${column} is not numeric`);
            const sum =
  - name: one-line-stats
    kind: intended
    does: Prints the statistics on one line, and JSON without indentation.
    edits:
      - {
          file: bin/csvtool.js,
          find: 'count ${values.length}\nsum ${sum}\nmean ',
          replace: "n=${values.length} sum=${sum} mean=",
        }
      - { file: lib/table.js, find: "columns, 2)", replace: "columns)" }
