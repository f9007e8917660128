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

/** One page, which keeps its data in the browser. */
export const board = {
  "server.js": serverSource({
    "GET /": `html(fs.readFileSync("views/board.html"))`,
    "POST /feedback": `body.text ? json({}) : json({ error: "Text is required" }, 400)`,
  }),
  "views/board.html": `<main id="app">
<nav><a href="#/about">About</a> <button id="theme">Theme</button> <button id="copy">Copy</button> <button id="tell">Feedback</button></nav>
<div><input id="task" placeholder="New task"></div>
<ul id="list"></ul>
</main>
<dialog id="box"><textarea id="text" aria-label="Message"></textarea><button id="send">Send</button></dialog>
<p id="said"></p>
<script>
  let tasks = JSON.parse(localStorage.tasks ?? "[]");
  const save = () => { localStorage.tasks = JSON.stringify(tasks); };
  function draw() {
    list.innerHTML = tasks.map(() => '<li><span></span> <button onclick="drop(this)">Delete</button></li>').join("");
    list.querySelectorAll("span").forEach((span, at) => span.append(tasks[at]));
  }
  function drop(button) {
    tasks.splice([...list.children].indexOf(button.parentNode), 1); save(); draw();
  }
  task.addEventListener("keydown", ({ key }) => {
    if (key === "Enter" && task.value) { tasks.push(task.value); task.value = ""; save(); draw(); }
  });
  theme.onclick = () => document.body.classList.toggle("dark");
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
