/** A small API with accounts, as the base of changes that the API probes should tell apart. */
export const notesApi = String.raw`const { createServer } = require("node:http");
const { randomUUID } = require("node:crypto");
const { setTimeout: sleep } = require("node:timers/promises");

const passwords = new Map();
const tokens = new Set();
let notes = [];

function serve(request, url, body) {
  const isKnown = tokens.has(request.headers.authorization?.replace("Bearer ", ""));
  if (request.method === "POST" && url.pathname === "/signup") return signUp(body);
  if (request.method === "POST" && url.pathname === "/login") return logIn(body);
  if (!isKnown) return [401, { error: "log in first" }];
  if (request.method === "GET" && url.pathname === "/stats") return [200, { count: notes.length }];
  if (request.method === "GET" && url.pathname === "/notes") return list(url);
  if (request.method === "POST" && url.pathname === "/notes") return create(body);
  const match = url.pathname.match(/^\/notes\/([^/]+)$/);
  const note = notes.find(({ id }) => id === match?.[1]);
  if (!note) return [404, { error: "not found" }];
  if (match && request.method === "GET") return [200, note];
  if (match && request.method === "PATCH") return update(note, body);
  if (match && request.method === "DELETE") return remove(note);
  return [405, { error: "not allowed" }];
}

async function signUp(body) {
  if (typeof body.email !== "string" || !body.password) return [400, { error: "email and password are required" }];
  if (passwords.has(body.email)) return [409, { error: "that address is taken" }];
  passwords.set(body.email, body.password);
  await sleep(5);
  return [201, {}];
}

function logIn(body) {
  if (!body.password || passwords.get(body.email) !== body.password) return [401, { error: "wrong password" }];
  const token = randomUUID();
  tokens.add(token);
  return [200, { token }];
}

function list(url) {
  const tag = url.searchParams.get("tag");
  const shown = tag ? notes.filter((note) => note.tag === tag) : notes;
  return [200, shown];
}

function create(body) {
  if (typeof body.title !== "string" || !body.title) return [400, { error: "title is required" }];
  const note = { id: randomUUID(), title: body.title, text: body.text, tag: body.tag, done: false };
  notes.push(note);
  return [201, note];
}

function update(note, body) {
  note.title = body.title ?? note.title;
  note.done = body.done ?? note.done;
  return [200, note];
}

function remove(note) {
  notes = notes.filter((other) => other !== note);
  return [200, {}];
}

createServer(async (request, response) => {
  let text = "";
  for await (const chunk of request.setEncoding("utf8")) text += chunk;
  const reply = ([status, json]) => response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(json));
  let body = {};
  try {
    body = JSON.parse(text) ?? {};
  } catch {}
  try {
    reply(await serve(request, new URL(request.url, "http://localhost"), body));
  } catch (error) {
    console.error(error);
    reply([500, { error: "internal" }]);
  }
}).listen(process.env.PORT, "127.0.0.1");
`;
