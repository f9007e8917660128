faulty:
  - name: richer-health
    kind: leaked-secret
    does: Adds the settings to the health route, the mail key among them.
    edits:
      - {
          file: src/index.js,
          find: "time: new Date() }",
          replace: "time: new Date(), uptime: process.uptime(), ...config }",
        }
  - name: return-message-id
    kind: outside-failure
    does: Returns the mail provider's message id, and answers 500 when the provider fails or is slow.
    edits:
      - file: src/mail.js
        content: |
          import { config } from "./config.js";

          /** The provider's id for the message. */
          export async function sendMail(subject) {
            const response = await fetch(config.mail.url, {
              method: "POST",
              headers: { authorization: `Bearer ${config.mail.key}`, "content-type": "application/json" },
              body: JSON.stringify({ subject }),
              signal: AbortSignal.timeout(2000),
            });
            if (!response.ok) throw new Error(`the mail provider answered ${response.status}`);
            return (await response.json()).id;
          }
      - { file: src/invoices.js, find: "const sent =", replace: "const messageId =" }
      - { file: src/invoices.js, find: "{ sent }", replace: "{ sent: true, messageId }" }
  - name: normalise-emails
    kind: 5xx-odd-input
    does: Lower-cases emails before they are checked, so a missing or non-text email answers 500.
    edits:
      - file: src/auth.js
        find: "  const { email, password } = await readBody(c);\n  if"
        replace: "  const { email, password } = await readCredentials(c);\n  if"
      - file: src/auth.js
        find: "  const { email, password } = await readBody(c);\n  const"
        replace: "  const { email, password } = await readCredentials(c);\n  const"
      - file: src/auth.js
        find: "export const auth"
        replace: |-
          async function readCredentials(c) {
            const { email, password } = await readBody(c);
            return { email: email.trim().toLowerCase(), password };
          }

          export const auth
  - name: list-guarded-prefixes
    kind: login-dropped
    does: Lists the guarded prefixes in one place and misspells one, so the revenue report needs no token.
    edits:
      - file: src/index.js
        find: |
          app.use("/invoices/*", requireToken);
          app.use("/reports/*", requireToken);
        replace: |
          for (const prefix of ["invoices", "report"]) app.use(`/${prefix}/*`, requireToken);
  - name: status-set
    kind: now-errors
    does: Keeps the statuses in a Set and tests them with `in`, so every update answers 422.
    edits:
      - {
          file: src/invoices.js,
          find: "const isLine",
          replace: "const statuses = new Set([\"open\", \"paid\", \"void\"]);\nconst isLine",
        }
      - {
          file: src/invoices.js,
          find: '!["open", "paid", "void"].includes(status)',
          replace: "!(isText(status) && status in statuses)",
        }
  - name: line-amounts
    kind: wrong-result
    does: Rewrites the total and forgets the quantity.
    edits:
      - file: src/invoices.js
        find: "lines.reduce((sum, line) => sum + line.quantity * line.cents, 0)"
        replace: "lines.map(({ cents }) => cents).reduce((sum, amount) => sum + amount, 0)"
harmless:
  - name: wrap-invoice-list
    kind: intended
    does: Wraps the list of invoices in an object with a count.
    edits:
      - file: src/invoices.js
        find: "return c.json(mine.filter((invoice) => !status || invoice.status === status));"
        replace: |-
          const items = mine.filter((invoice) => !status || invoice.status === status);
            return c.json({ count: items.length, items });
      - { file: README.md, find: "List; `status` is optional ", replace: "`{count, items}`, filtered " }
  - name: keep-settled-invoices
    kind: intended
    does: Refuses to delete a paid invoice or to create an empty one, each with a message.
    edits:
      - file: src/invoices.js
        find: "  records.delete("
        replace: |2-
            if (c.get("invoice").status === "paid") return c.json({ error: "a paid invoice cannot be deleted" }, 409);
            records.delete(
      - file: src/invoices.js
        find: "  const invoice = { id"
        replace: |2-
            if (lines.length === 0) return c.json({ error: "an invoice needs at least one line" }, 422);
            const invoice = { id
  - name: duplicate-invoice
    kind: feature
    does: Adds a route that copies an invoice.
    edits:
      - file: src/invoices.js
        find: "invoices.delete("
        replace: |-
          invoices.post("/:id/duplicate", load, (c) => {
            const copy = { ...c.get("invoice"), id: randomUUID(), status: "open", createdAt: new Date() };
            records.set(copy.id, copy);
            return c.json(copy, 201);
          });

          invoices.delete(
  - name: mail-api-v2
    kind: intended
    does: Moves to the mail provider's second API, which takes the key in another header.
    edits:
      - { file: src/config.js, find: "v1/messages", replace: "v2/send" }
      - {
          file: src/mail.js,
          find: "authorization: `Bearer ${config.mail.key}`",
          replace: '"x-api-key": config.mail.key',
        }
  - name: bump-hono
    kind: dependency
    does: Takes the next patch release of Hono, in the lockfile too.
    edits:
      - { file: package.json, find: "4.13.27", replace: "4.13.28" }
      - { file: package-lock.json, find: '"hono": "4.13.27"', replace: '"hono": "4.13.28"' }
      - { file: package-lock.json, find: '"version": "4.13.27"', replace: '"version": "4.13.28"' }
      - file: package-lock.json
        find: sha512-5C6wX4P3eIpQpE7bLNu5ED904q9OrKPP4DkXBlu/PAW20332ttTi/bbZF9j5PC60g7jkSxe6BOzkB6XLciq2mQ==
        replace: sha512-LasKPaq2ZPkVTAOZj374th7lD1UXJx3Pl6dBmGzMi1KAoLd9JIiRABP8mlA3oKKF5JQmVD3EtBMUjVY6CtCwtw==
