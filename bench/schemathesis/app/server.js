import { createServer } from "node:http";

class Refusal extends Error {}

/** Input that the app must refuse, and does on both sides. */
function demand(isMet, message) {
  if (!isMet) throw new Refusal(message);
}

/** A case that base refuses. The benchmark's head fails on it instead. */
function fault(name, isStruck) {
  if (isStruck) throw new Refusal(`cannot handle ${name}`);
}

const books = new Map([[1, { id: 1, title: "Middlemarch", year: 1871, price: 9, author: { name: "George Eliot" } }]]);
const deleted = new Set();
const lent = new Set();
let lastId = 1;

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const isTitle = (value) => typeof value === "string" && value.length >= 1 && value.length <= 120;
const isPrice = (value) => value === undefined || (typeof value === "number" && value >= 0);
const isDate = (value) => typeof value === "string" && /^\d{4}-\d\d-\d\d$/.test(value);

function listBooks({ query }) {
  const limit = Number(query.get("limit") ?? 20);
  demand(Number.isInteger(limit) && limit >= 0 && limit <= 100, "limit must be between 0 and 100");
  fault("limit-of-zero", limit === 0);
  fault("bracket-in-search", /[([]/.test(query.get("q") ?? ""));
  fault("sort-and-direction-together", query.get("sort") === "price" && query.get("descending") === "true");
  return [200, [...books.values()].slice(-limit)];
}

function addBook({ body }) {
  demand(isObject(body) && isTitle(body.title), "title is required");
  demand(Number.isInteger(body.year) && body.year >= 1450 && body.year <= 2100, "year must be between 1450 and 2100");
  demand(isPrice(body.price), "price must be a number");
  fault("title-beyond-latin-1", /[\u0100-\uffff]/.test(body.title));
  fault("year-at-its-maximum", body.year === 2100);
  fault("tags-of-the-wrong-type", body.tags !== undefined && !Array.isArray(body.tags));
  lastId += 1;
  books.set(lastId, { id: lastId, title: body.title, year: body.year, price: body.price, author: body.author });
  return [201, books.get(lastId)];
}

function readBook({ id }) {
  fault("id-beyond-32-bits", Math.abs(id) >= 2 ** 31);
  fault("read-after-delete", deleted.has(id));
  fault("saved-null-author", books.get(id)?.author === null);
  return books.has(id) ? [200, books.get(id)] : [404, {}];
}

function updateBook({ id, body }) {
  if (!books.has(id)) return [404, {}];
  demand(isObject(body) && isTitle(body.title ?? "kept") && isPrice(body.price), "title or price is not valid");
  fault("empty-update", Object.keys(body).length === 0);
  fault("fraction-of-a-cent", body.price < 1e6 && Math.abs(body.price * 100 - Math.round(body.price * 100)) > 1e-6);
  const book = books.get(id);
  return [200, Object.assign(book, { title: body.title ?? book.title, price: body.price ?? book.price })];
}

function deleteBook({ id }) {
  if (!books.has(id)) return [404, {}];
  fault("delete-while-lent", lent.has(id));
  if (id !== 1 && books.delete(id)) deleted.add(id);
  return [200, {}];
}

function citeBook({ id, query }) {
  demand(["apa", "mla", "chicago"].includes(query.get("style")), "style must be one of apa, mla, chicago");
  if (!books.has(id)) return [404, {}];
  fault("last-of-the-styles", query.get("style") === "chicago");
  return [200, { text: books.get(id).title }];
}

function lend({ body }) {
  demand(isObject(body) && isDate(body.from) && isDate(body.until), "from and until must be dates");
  if (!books.has(body.bookId)) return [404, {}];
  fault("dates-in-reverse", body.until < body.from);
  lent.add(body.bookId);
  return [201, { bookId: body.bookId }];
}

function quote({ body, request }) {
  demand(isObject(body) && Array.isArray(body.lines), "lines must be an array");
  demand(
    body.lines.every((line) => Number.isInteger(line?.copies) && line.copies >= 1),
    "copies must be at least 1",
  );
  fault("unknown-currency", !["USD", undefined].includes(request.headers["x-currency"]));
  fault("no-lines", body.lines.length === 0);
  fault("gift-with-pickup", body.gift === true && body.shipping === "pickup");
  return [200, { total: body.lines.reduce((sum, line) => sum + line.copies, 0) }];
}

const handlers = new Map([
  ["GET /books", listBooks],
  ["POST /books", addBook],
  ["GET /books/{id}", readBook],
  ["PATCH /books/{id}", updateBook],
  ["DELETE /books/{id}", deleteBook],
  ["GET /books/{id}/citation", citeBook],
  ["POST /loans", lend],
  ["POST /quotes", quote],
]);

function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

createServer(async (request, response) => {
  const [path, search] = request.url.split(/\?(.*)/);
  const operation = `${request.method} ${path.replace(/(?<=^\/books\/)[^/]+/, "{id}")}`;
  const reply = ([status, json]) =>
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(json));
  let text = "";
  for await (const chunk of request.setEncoding("utf8")) text += chunk;
  try {
    const input = { request, id: Number(path.split("/")[2]), query: new URLSearchParams(search), body: parse(text) };
    reply(handlers.get(operation)?.(input) ?? [404, {}]);
  } catch (error) {
    if (error instanceof Refusal) return reply([400, { error: error.message }]);
    console.log(`struck ${operation} ${error.message}`);
    reply([500, { error: "internal" }]);
  }
}).listen(process.env.PORT, "127.0.0.1");
