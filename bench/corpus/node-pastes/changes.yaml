faulty:
  - name: expire-old-pastes
    kind: crash
    does: Adds a sweep of old pastes, which throws when it first runs, three seconds after the start.
    edits:
      - file: server.js
        find: "const port ="
        replace: |-
          function sweep() {
            const cutoff = new Date(Date.now() - 30 * 86_400_000).toISOString();
            for (const paste of store.all) {
              if (paste.created < cutoff) store.remove(paste.id);
            }
          }
          setInterval(sweep, 3000).unref();

          const port =
  - name: atomic-writes
    kind: race
    does: Writes through one shared temporary file, so saves that overlap answer 500.
    edits:
      - file: store.js
        find: 'rmSync, writeFileSync } from "node:fs";'
        replace: |-
          rmSync } from "node:fs";
          import { rename, writeFile } from "node:fs/promises";
      - file: store.js
        find: "writeFileSync(`${dir}/${paste.id}.json`, JSON.stringify(paste));"
        replace: |-
          await writeFile(`${dir}/pending.tmp`, JSON.stringify(paste), { flush: true });
            await rename(`${dir}/pending.tmp`, `${dir}/${paste.id}.json`);
  - name: name-raw-files
    kind: 5xx-odd-input
    does: Puts the title into a header of the raw view, which answers 500 for a title outside Latin-1.
    edits:
      - file: server.js
        find: '  if (raw) return send(res, 200, "text/plain", paste.text);'
        replace: |2-
            if (raw) {
              res.setHeader("content-disposition", `inline; filename="${paste.title}.txt"`);
              return send(res, 200, "text/plain", paste.text);
            }
  - name: log-deletions
    kind: hang
    does: Logs deletions and no longer ends their response.
    edits:
      - file: server.js
        find: "return res.writeHead(204).end();"
        replace: |-
          console.log(`deleted ${id}`);
              res.statusCode = 204;
              return;
  - name: simpler-preview
    kind: broken-test
    does: Simplifies the preview so that it runs past the first line, which a test forbids.
    edits:
      - file: views.js
        find: 'const [line] = text.split("\n");'
        replace: "const line = text.trim();"
harmless:
  - name: extract-responses
    kind: refactor
    does: Moves the response helpers into a module.
    edits:
      - file: respond.js
        content: |
          export function send(res, status, type, body) {
            res.writeHead(status, { "content-type": `${type}; charset=utf-8` }).end(body);
          }
          export const html = (res, body) => send(res, 200, "text/html", body);
          export const json = (res, status, value) => send(res, status, "application/json", JSON.stringify(value));
      - file: server.js
        find: |

          function send(res, status, type, body) {
            res.writeHead(status, { "content-type": `${type}; charset=utf-8` });
            res.end(body);
          }
          const html = (res, body) => send(res, 200, "text/html", body);
          const json = (res, status, value) => send(res, status, "application/json", JSON.stringify(value));
        replace: |
          import { html, json, send } from "./respond.js";
  - name: limit-paste-size
    kind: intended
    does: Refuses titles over 80 and texts over 2,000 characters, with a message.
    edits:
      - file: server.js
        find: "  const paste = await store.add("
        replace: |2-
            if (text.length > 2000) return json(res, 413, { error: "text is limited to 2000 characters" });
            if (typeof title === "string" && title.length > 80) return json(res, 400, { error: "title is too long" });
            const paste = await store.add(
  - name: ascii-ellipsis
    kind: intended
    does: Ends a cut preview with three dots, and changes the test to match.
    edits:
      - { file: views.js, find: "…", replace: "..." }
      - { file: test/views.test.js, find: "…", replace: "..." }
  - name: drop-about-page
    kind: removal
    does: Removes the About page and its link.
    edits:
      - { file: views.js, find: ' <a href="/about">About</a>', replace: "" }
      - file: views.js
        find: |
          export const about = () => page("About", "<p>Anyone with the link can read a paste.</p>");
        replace: ""
      - file: server.js
        find: |2
            if (req.method === "GET" && path === "/about") return html(res, views.about());
        replace: ""
  - name: stats-endpoint
    kind: feature
    does: Adds a route that reports counts, uptime and memory.
    edits:
      - file: server.js
        find: "\n  const [, area"
        replace: |2-
            if (req.method === "GET" && path === "/api/stats") {
              return json(res, 200, { pastes: store.all().length, uptime: process.uptime(), rss: process.memoryUsage.rss() });
            }

            const [, area
