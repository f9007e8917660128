import { serverSource } from "../project.ts";

const prelude = `
const notes = [];
const nav = '<a href="/">Notes</a> <a href="/tools">Tools</a> <a href="/help">Help</a> <a href="/logout">Log out</a>';
const page = (text) => "<nav>" + nav + "</nav>" + text;
const go = (response, location, headers) => response.writeHead(303, { location, ...headers }).end();
const isIn = (request) => request.headers.cookie === "user=1";
const account = '<input name="user" placeholder="User"><input type="password" name="password" placeholder="Password">';
const form = '<form method="post" action="/notes"><label>Title <input name="title"></label><button>Add</button></form>';`;

export const guard = 'if (!isIn(request)) return go(response, "/login");';

/** Pages from a server, behind a login. */
export const notebook = {
  "server.js": serverSource(
    {
      "GET /login": `html('<form method="post">' + account + '<button>Log in</button></form><a href="/join">Sign up</a>')`,
      "POST /login": `body === state.account ? go(response, "/", { "set-cookie": "user=1" }) : go(response, "/login")`,
      "GET /join": `html('<form method="post">' + account + '<button>Sign up</button></form>')`,
      "POST /join": `state.account = body; go(response, "/login")`,
      "GET /logout": `go(response, "/login", { "set-cookie": "user=" })`,
      "GET /": `${guard} html(page(form + notes.map((note) => "<p>" + note + "</p>").join("")))`,
      "POST /notes": `notes.push(new URLSearchParams(body).get("title")); go(response, "/")`,
      "GET /tools": `/* tools */ ${guard} html(page(fs.readFileSync("views/tools.html")))`,
      "GET /help": `html(page("<h1>How to take notes</h1>"))`,
    },
    prelude,
  ),
  "views/tools.html": `<h1>Tools</h1>
<button id="export">Export</button>
<div id="more" style="cursor: pointer">More</div>
<button onclick="picker.click()">Import</button> <input id="picker" type="file" accept=".json" hidden>
<p id="out"></p>
<script>
  const on = (id, type, handle) => document.getElementById(id).addEventListener(type, handle);
  on("export", "click", () => Object.assign(document.createElement("a"), { href: "data:,1", download: "all.csv" }).click());
  on("more", "click", () => { out.innerHTML = '<button onclick="legacy()">Old</button>'; });
  on("picker", "change", async () => out.append(JSON.parse(await picker.files[0].text()).length + " read"));
  addEventListener("keydown", (event) => { if (event.key === "?") out.append(["Shortcuts"].join()); });
</script>`,
};

/** One page behind a PIN, which keeps its data in the browser. */
export const board = {
  "server.js": serverSource({
    "GET /": `html(fs.readFileSync(request.headers.cookie === "in=1" ? "views/board.html" : "views/pin.html"))`,
    "POST /pin": `response.writeHead(body === "4711" ? 204 : 401, body === "4711" ? { "set-cookie": "in=1" } : {}).end()`,
    "POST /feedback": `body.text ? json({}) : json({ error: "Text is required" }, 400)`,
  }),
  "README.md": "The PIN is 4711.",
  "views/pin.html": `<h1>Enter your PIN</h1>${'<input maxlength="1">'.repeat(4)}
<script>
  oninput = async () => {
    const body = [...document.querySelectorAll("input")].map(({ value }) => value).join("");
    if (body.length === 4 && (await fetch("/pin", { method: "POST", body })).ok) location.reload();
  };
</script>`,
  "views/board.html": `<style>li button { display: none } li:hover button { display: inline }</style>
<main id="app">
<nav><a href="#/about">About</a> <button id="theme">Theme</button> <button id="copy">Copy</button> <button id="tell">Feedback</button></nav>
<div><input id="task" placeholder="New task"></div>
<ul id="list"></ul>
<aside><input id="narrow" type="search" aria-label="Search"> <textarea id="pad" aria-label="Scratch pad"></textarea></aside>
</main>
<dialog id="box"><textarea id="text" aria-label="Message"></textarea><button id="send">Send</button></dialog>
<p id="said"></p>
<script>
  let tasks = JSON.parse(localStorage.tasks ?? '["Water plants", "Feed fish"]');
  const save = () => { localStorage.tasks = JSON.stringify(tasks); };
  function draw() {
    list.innerHTML = tasks.map(() => '<li draggable="true"><span></span> <button onclick="drop(this)">Delete</button></li>').join("");
    list.querySelectorAll("span").forEach((span, at) => span.append(tasks[at]));
  }
  function drop(button) {
    tasks.splice([...list.children].indexOf(button.parentNode), 1); save(); draw();
  }
  const placeOf = ({ target }) => [...list.children].indexOf(target.closest("li"));
  let held;
  list.ondragstart = (event) => { held = placeOf(event); };
  list.ondragover = () => false;
  list.ondrop = (event) => { tasks.splice(placeOf(event), 0, ...tasks.splice(held, 1)); draw(); save(); };
  list.ondblclick = (event) => { tasks[placeOf(event)] = prompt("New name"); save(); draw(); };
  narrow.oninput = () => setTimeout(() => {
    for (const row of list.children) row.hidden = !row.textContent.includes(narrow.value);
  }, 200);
  pad.value = localStorage.pad ?? "";
  pad.oninput = () => setTimeout(() => { localStorage.pad = pad.value; }, 300);
  task.addEventListener("keydown", ({ key }) => {
    if (key === "Enter" && task.value) { tasks.push(task.value); task.value = ""; save(); draw(); }
  });
  const flip = () => { localStorage.dark = document.body.classList.toggle("dark"); };
  theme.onclick = flip;
  copy.onclick = () => navigator.clipboard.writeText(tasks.join());
  tell.onclick = () => box.showModal();
  send.onclick = async () => {
    const headers = { "content-type": "application/json" };
    const reply = await fetch("/feedback", { method: "POST", headers, body: JSON.stringify({ text: text.value }) });
    said.textContent = (await reply.json()).error ?? "Thank you";
    box.close();
  };
  const pages = { "#/about": "A board for small tasks" };
  onhashchange = () => { app.textContent = pages[location.hash]; said.remove(); };
  draw();
</script>`,
};
