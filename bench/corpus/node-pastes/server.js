import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";
import * as store from "./store.js";
import * as views from "./views.js";

function send(res, status, type, body) {
  res.writeHead(status, { "content-type": `${type}; charset=utf-8` });
  res.end(body);
}
const html = (res, body) => send(res, 200, "text/html", body);
const json = (res, status, value) => send(res, status, "application/json", JSON.stringify(value));

function parseJson(text) {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return {};
  }
}

async function create(req, res, isForm) {
  const body = await readText(req);
  const { title, text } = isForm ? Object.fromEntries(new URLSearchParams(body)) : parseJson(body);
  if (typeof text !== "string" || !text.trim()) return json(res, 400, { error: "text is required" });
  const paste = await store.add(typeof title === "string" && title ? title : "Untitled", text);
  if (isForm) return res.writeHead(303, { location: `/p/${paste.id}` }).end();
  json(res, 201, paste);
}

async function route(req, res) {
  const [path] = req.url.split("?");
  if (req.method === "GET" && path === "/") return html(res, views.home(store.all()));
  if (req.method === "GET" && path === "/about") return html(res, views.about());
  if (req.method === "POST" && path === "/p") return create(req, res, true);
  if (req.method === "POST" && path === "/api/pastes") return create(req, res, false);
  if (req.method === "GET" && path === "/api/pastes") return json(res, 200, store.all());

  const [, area, id, raw] = path.match(/^\/(p|api\/pastes)\/(\w+)(\/raw)?$/) ?? [];
  const paste = store.find(id);
  if (!paste) return json(res, 404, { error: "not found" });
  if (req.method === "DELETE") {
    store.remove(id);
    return res.writeHead(204).end();
  }
  if (raw) return send(res, 200, "text/plain", paste.text);
  return area === "p" ? html(res, views.show(paste)) : json(res, 200, paste);
}

const port = process.env.PORT ?? 4100;
createServer((req, res) => {
  route(req, res).catch((error) => {
    console.error(error);
    json(res, 500, { error: "internal error" });
  });
}).listen(port, () => console.log(`pastes on http://localhost:${port}`));
