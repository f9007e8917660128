import { expect, test } from "vitest";
import { board, guard, notebook } from "../support/crawler/apps.ts";
import { edited, leadsOf } from "../support/crawler/crawl.ts";
import { createProject, serverSource } from "../support/project.ts";

test("it signs up, and finds what no longer works behind the login", async () => {
  const head = edited(notebook, {
    "server.js": { "GET /help": "GET /manual", "notes.push(": "notes.concat(", [`/* tools */ ${guard}`]: "" },
    "views/tools.html": {
      '"all.csv" }).click()': '"all.csv" })',
      "files[0]": "files[1]",
      '["Shortcuts"].join': '["Shortcuts"].jion',
      "<h1>": '<script src="/tools-4f9a01bc.js"></script><h1>',
    },
  });
  expect((await leadsOf(notebook, head)).blamed).toEqual([
    "/tools no longer needs a login",
    'Clicking "Export" at /tools no longer downloads a file',
    'Sending the form with "Add" at / no longer has an effect',
    "The link to /help now leads to a 404",
    "The page throws TypeError: Cannot read properties of undefined (reading 'text')",
    'The page throws TypeError: ["Shortcuts"].jion is not a function',
    "The script tools*.js is missing",
  ]);
});

test("new names, a new required field, a removed page and a script from a CDN are not blamed", async () => {
  const head = edited(notebook, {
    "server.js": {
      '<a href="/help">Help</a>': "",
      "GET /help": "GET /welcome",
      "<button>Add</button>": '<input name="topic" required><button>Save note</button>',
    },
    "views/tools.html": {
      ">Export<": ">Download all<",
      ">Old<": ">Classic<",
      "<h1>": '<script src="https://cdn.example.com/confetti.js"></script><script>confetti()</script><h1>',
    },
  });
  expect(await leadsOf(notebook, head)).toEqual({
    blamed: [],
    meant: [],
    old: ["The page throws ReferenceError: legacy is not defined"],
    notReached: [],
  });
});

test("in a single-page app behind a PIN, it finds actions that do nothing, do not last or are refused", async () => {
  const head = edited(board, {
    "views/board.html": {
      "theme.onclick = flip;": 'theme.onclick = flip; theme.addEventListener("click", flip);',
      "draw(); save();": "draw();",
      "tasks[placeOf(event)] = prompt": "tasks[event.detail.row] = prompt",
      "narrow.oninput": "narrow.onimput",
      "localStorage.pad = ": "localStorage.scratch = ",
      "navigator.clipboard.writeText(tasks.join())": "tasks.join()",
      "{ text: text.value }": "{ body: text.value }",
      '{ "#/about":': '{ "#about":',
    },
  });
  expect((await leadsOf(board, head)).blamed).toEqual([
    'Clicking "Copy" at / no longer copies anything',
    'Clicking "Theme" at / no longer has an effect',
    expect.stringMatching(/^Double-clicking ".+" at \/ no longer has an effect$/),
    expect.stringMatching(/^Moving ".+" at \/ is now undone by a reload$/),
    'Sending the form with "Send" at / is now refused',
    "The page at /#/about is blank",
    'Using the field "Search" at / no longer has an effect',
    "What the form at / saves is no longer shown at /",
  ]);
});

test("a confirmation, other words and a new rule are not blamed", async () => {
  const head = edited(board, {
    "server.js": {
      "body.text ? json({})":
        'body.text?.length < 40 ? json({ error: "Please write a little more" }, 422) : body.text ? json({})',
    },
    "views/board.html": {
      '"drop(this)"': '"ask.showModal(); yes.onclick = () => { ask.close(); drop(this); }"',
      '<p id="said">': '<dialog id="ask">Sure? <button id="yes">Delete</button></dialog><p id="said">',
      "li button { display: none } li:hover button { display: inline }": "li:not(:hover) button { visibility: hidden }",
      "setTimeout(() => { localStorage.pad = pad.value; }, 300)": "{ localStorage.pad = pad.value; }",
      "A board for small tasks": "Keep track of little things",
      'document.body.classList.toggle("dark")': "document.documentElement.toggleAttribute('data-night')",
    },
  });
  const { blamed, meant } = await leadsOf(board, head);
  expect(blamed).toEqual([]);
  expect(meant).toEqual(['Sending the form with "Send" at / is now refused']);
});

test("a run confirms a button that does nothing, and reports it with steps that replay it", async () => {
  const page = (handler) => `<button onclick="${handler}">Theme</button>`;
  const config = {
    services: { web: { start: "node server.js" } },
    explore: { skip: ["api", "faults", "tests"] },
    timeouts: { watch: "0", shrink: "0", step: "4s" },
  };
  const project = await createProject(
    {
      "trialrun.yaml": config,
      "server.js": serverSource({ "GET /": `html(fs.readFileSync("index.html"))` }),
      "index.html": page("document.body.classList.toggle('dark')"),
    },
    { "index.html": page("document.body.classList.toggle") },
  );
  const { report } = await project.run();
  expect(report.findings).toMatchObject([
    {
      title: 'Clicking "Theme" at / no longer has an effect',
      blocking: true,
      steps: [{ visit: "/" }, { click: "Theme" }, { expect: { effect: "elements" } }],
    },
  ]);
});
