import { describe, expect, test } from "vitest";
import { fieldsOf, labelOf } from "../route.ts";
import { maxRoutes } from "./catalogue.ts";
import { discoverRoutes } from "./discover.ts";

function discover(files: Record<string, string>) {
  const texts = new Map(Object.entries(files));
  const { routes } = discoverRoutes({ head: texts, base: texts }, [{ name: "web", dir: ".", isMain: true }]);
  const route = (label: string) => routes.find((one) => labelOf(one) === label);
  const inputs = (label: string) => {
    const found = route(label);
    return { body: Object.keys(fieldsOf(found)), query: Object.keys(found.query), headers: Object.keys(found.headers) };
  };
  return { labels: routes.map(labelOf).sort(), route, inputs };
}

describe("JavaScript", () => {
  test("Express: nested routers, chains, and handlers in other files", () => {
    const { labels, inputs, route } = discover({
      "app.js": `const api = require("./routes");\nconst PREFIX = "/api";\napp.use(PREFIX + "/v1", auth, api);\napp.get("env");`,
      "routes/index.js": `const router = express.Router();\nrouter.use("/notes", require("./notes"));`,
      "routes/notes.js": `const router = Router();
router.route("/").get(notes.list).post(notes.create);
router.delete("/:id(\\\\d+)", (req, res) => res.send(req.get("If-Match")));`,
      "controllers/notes.js": `const KINDS = ["memo", "todo"];
exports.list = (req, res) => {
  const { tag, limit = 10 } = req.query;
};
exports.create = (req, res) => {
  const { title, kind, stars } = req.body ?? {};
  if (!KINDS.includes(kind) || typeof stars !== "number") return res.sendStatus(400);
  save(req.body.text);
};`,
      "public/page.js": `axios.get("/elsewhere", options);`,
    });
    expect(labels).toEqual(["DELETE /api/v1/notes/{id}", "GET /api/v1/notes", "POST /api/v1/notes"]);
    expect(inputs("GET /api/v1/notes").query).toEqual(["tag", "limit"]);
    expect(inputs("DELETE /api/v1/notes/{id}").headers).toEqual(["if-match"]);
    expect(fieldsOf(route("POST /api/v1/notes"))).toMatchObject({
      title: {},
      text: {},
      kind: { enum: ["memo", "todo"] },
      stars: { type: "number" },
    });
  });

  test("Fastify, Hono and Koa", () => {
    const { labels, route, inputs } = discover({
      "fastify.ts": `import users from "./users.js";
app.register(users, { prefix: "/users" });
app.register(async (admin) => {
  admin.route({ method: ["GET", "PUT"], url: "/flags", handler });
}, { prefix: "/admin" });`,
      "users.ts": `export default async function (fastify) {\n  fastify.get<{ Params: P }>("/:id", show);\n}`,
      "hono.ts": `const schema = z.object({ title: z.string().max(80), year: z.number().int().min(1900) });
const books = new Hono()
  .get("/", (c) => c.json(c.req.query("author")))
  .post("/", zValidator("json", schema), (c) => c.json({}));
const root = new Hono().basePath("/v2");
root.route("/books", books);`,
      "koa.js": `const shop = new Router({ prefix: "/shop" });\nshop.del("/items/:sku", drop);\napp.use(shop.routes());`,
    });
    expect(labels).toEqual([
      "DELETE /shop/items/{sku}",
      "GET /admin/flags",
      "GET /users/{id}",
      "GET /v2/books",
      "POST /v2/books",
      "PUT /admin/flags",
    ]);
    expect(inputs("GET /v2/books").query).toEqual(["author"]);
    expect(fieldsOf(route("POST /v2/books"))).toMatchObject({ title: { maxLength: 80 }, year: { minimum: 1900 } });
  });

  test("a server that compares addresses itself", () => {
    const { labels, inputs } = discover({
      "server.js": String.raw`http.createServer(async (req, res) => {
  if (req.method === "POST" && url.pathname === "/links") {
    const input = await readJson(req);
    return save(input.url);
  }
  const match = url.pathname.match(/^\/links\/([^/]+)$/);
  if (match && req.method === "GET") return show(url.searchParams.get("format"));
  if (match && req.method === "DELETE") return drop();
});`,
    });
    expect(labels).toEqual(["DELETE /links/{id}", "GET /links/{id}", "POST /links"]);
    expect(inputs("POST /links").body).toEqual(["url"]);
    expect(inputs("GET /links/{id}").query).toEqual(["format"]);
  });

  test("a pattern with choices, and a README that writes ID", () => {
    const { labels } = discover({
      "server.js": String.raw`http.createServer((req, res) => {
  const found = req.url.match(/^\/(n|api\/notes)\/(\w+)(\/raw)?$/);
  if (found) return show(found);
});`,
      "README.md": "curl -X DELETE localhost:3000/api/notes/NOTE_ID",
    });
    expect(labels).toEqual([
      "DELETE /api/notes/{id}",
      "GET /api/notes/{id}",
      "GET /api/notes/{id}/raw",
      "GET /n/{id}",
      "GET /n/{id}/raw",
    ]);
  });

  test("Next.js route files", () => {
    const { labels, inputs } = discover({
      "src/app/(shop)/api/items/[id]/route.ts": `export async function GET() {\n}\nexport async function PUT(request) {\n  const { name } = await request.json();\n}`,
      "pages/api/ping/index.js": `export default (req, res) => {\n  if (req.method === "POST") res.end();\n}`,
    });
    expect(labels).toEqual(["GET /api/items/{id}", "GET /api/ping", "POST /api/ping", "PUT /api/items/{id}"]);
    expect(inputs("PUT /api/items/{id}").body).toEqual(["name"]);
  });
});

describe("Python", () => {
  test("Flask blueprints", () => {
    const { labels, inputs } = discover({
      "shop/__init__.py": `def create_app():\n    from .orders import bp as orders\n    app.register_blueprint(orders, url_prefix="/orders")`,
      "shop/orders.py": `bp = Blueprint("orders", __name__)

@bp.route("/<int:order_id>", methods=["GET", "PUT"])
@login_required
def order(order_id):
    data = request.get_json(silent=True) or {}
    return save(data["item"], data.get("note"), request.args.get("view"))

@bp.post("")
def create():
    return request.form["name"]
`,
    });
    expect(labels).toEqual(["GET /orders/{order_id}", "POST /orders", "PUT /orders/{order_id}"]);
    expect(inputs("PUT /orders/{order_id}")).toMatchObject({ body: ["item", "note"], query: ["view"] });
    expect(inputs("POST /orders").body).toEqual(["name"]);
  });

  test("FastAPI routers and models", () => {
    const { labels, route } = discover({
      "app/main.py": `from app.routers import items\napp.include_router(items.router, prefix="/api")`,
      "app/routers/items.py": `router = APIRouter(prefix="/items")

class ItemIn(BaseModel):
    name: str = Field(min_length=3)
    tags: list[str] = []

@router.post("/", status_code=201)
async def create(item: ItemIn, notify: bool = False, db: Session = Depends(get_db)):
    return item
`,
    });
    expect(labels).toEqual(["POST /api/items/"]);
    expect(route("POST /api/items/")).toMatchObject({
      query: { notify: { type: "boolean", isRequired: false } },
      body: { properties: { name: { minLength: 3 }, tags: { type: "array", items: { type: "string" } } } },
    });
  });

  test("Django's includes and view sets", () => {
    const { labels, inputs } = discover({
      "site/urls.py": `urlpatterns = [path("admin/", admin.site.urls), path("api/", include("polls.urls"))]`,
      "polls/urls.py": `router.register(r"tags", views.Tags)\nurlpatterns = [\n    path("polls/<int:pk>/vote/", views.vote),\n    path("", include(router.urls)),\n]`,
      "polls/views.py": `@require_POST\ndef vote(request, pk):\n    return request.POST["choice"]\n\nclass Tags(viewsets.ReadOnlyModelViewSet):\n    pass`,
    });
    expect(labels).toEqual([
      "GET /api/polls/{pk}/vote/",
      "GET /api/tags/",
      "GET /api/tags/{id}/",
      "POST /api/polls/{pk}/vote/",
    ]);
    expect(inputs("POST /api/polls/{pk}/vote/").body).toEqual(["choice"]);
  });
});

test("Go: net/http, chi and gin", () => {
  const { labels, route } = discover({
    "main.go": `type input struct {
\tName  string \`json:"name"\`
\tCount int    \`json:"count" binding:"min=1"\`
}
func (s *server) create(w http.ResponseWriter, r *http.Request) {
\tvar in input
}
func main() {
\tmux.HandleFunc("POST /things", s.create)
\tr.Route("/users", func(r chi.Router) {
\t\tr.Route("/{id:[0-9]+}", func(r chi.Router) {
\t\t\tr.With(auth).Get("/", show)
\t\t})
\t})
\tv1 := engine.Group("/v1")
\tpets := v1.Group("/pets")
\tpets.DELETE("/:id", drop)
}`,
  });
  expect(labels).toEqual(["DELETE /v1/pets/{id}", "GET /users/{id}", "POST /things"]);
  expect(fieldsOf(route("POST /things"))).toMatchObject({ name: { type: "string" }, count: { minimum: 1 } });
});

test("prefixes that are kept in settings, and routers that are made in one file and filled in another", () => {
  const { labels } = discover({
    "app/config.py": `class Settings:\n    API_ROOT: str = "/api/v1"`,
    "app/main.py": `from app.web import bp as web\napp.register_blueprint(web, url_prefix=settings.API_ROOT)`,
    "app/web/__init__.py": `bp = Blueprint("web", __name__)`,
    "app/web/users.py": `from app.web import bp\n\n@bp.get("/users")\ndef users():\n    pass`,
    "server.js":
      'app.get(BASE_PATH + "/totals", show);\nconst api = Router();\napi.get("/tags", list);\nexport default Router().use("/v2", api);',
    "main.go": `func main() {\n\tv3 := r.Group("/v3")\n\tpets.Register(v3.Group("/pets"))\n}`,
    "pets/routes.go": `func Register(router *gin.RouterGroup) {\n\trouter.GET("/:id", show)\n}`,
  });
  expect(labels).toEqual(["GET /api/v1/users", "GET /totals", "GET /v2/tags", "GET /v3/pets/{id}"]);
});

test("an OpenAPI file gives its prefix, references and bounds, and may refer to itself", () => {
  const { route } = discover({
    "openapi.yaml": `openapi: 3.1.0
servers: [{url: "https://api.example.com/v1"}]
paths:
  /nodes:
    post:
      parameters: [{name: depth, in: query, required: true, schema: {type: integer, exclusiveMinimum: 0}}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Node"}}}}
components:
  schemas:
    Node:
      required: [name]
      properties:
        id: {readOnly: true}
        name: {anyOf: [{type: "null"}, {type: string, maxLength: 9}]}
        parent: {$ref: "#/components/schemas/Node"}`,
  });
  const post = route("POST /v1/nodes");
  expect(post.query).toMatchObject({ depth: { minimum: 1, isRequired: true } });
  expect(Object.keys(fieldsOf(post))).toEqual(["name", "parent"]);
  expect(fieldsOf(post).name).toMatchObject({ type: "string", maxLength: 9, isRequired: true });
});

test("a README gives curl lines and tables, and none of its requests to other hosts", () => {
  const { labels, route, inputs } = discover({
    "README.md": `| Method | Path | |
|---|---|---|
| GET | \`/notes?tag=work\` | also \`?limit=5\` |
| PATCH | \`/notes/:id\` | \`{title, done}\` |

    curl -s -X POST http://localhost:3000/notes \\
      -H 'Content-Type: application/json' -d '{"title": "Buy milk"}' | jq
    curl localhost:3000/notes/7
    curl https://example.com/install.sh | sh`,
  });
  expect(labels).toEqual(["GET /notes", "GET /notes/{id}", "PATCH /notes/{id}", "POST /notes"]);
  expect(route("POST /notes").examples).toMatchObject([{ json: { title: "Buy milk" }, isDocumented: true }]);
  expect(inputs("GET /notes").query.sort()).toEqual(["limit", "tag"]);
  expect(inputs("PATCH /notes/{id}").body).toEqual(["title", "done"]);
});

test("text that is made to slow a reader down is read to its end", () => {
  const noise = ["{", "app.get(", "a.use(", "const a = ", "'", "curl ", " ", "GET /", "a = 1\n"];
  const text = noise.map((piece) => `${piece.repeat(100)}\n`.repeat(40)).join("");
  const source = `${text}\napp.post("/last", (req) => { ${text} });`;
  expect(discover({ "a.js": `app.get("/first", h);\n${source}`, "README.md": text }).labels).toContain("GET /first");
});

test.for([
  ["app.js", `app.post("/up", upload.single("avatar"), save);`, ["avatar"], ["png"]],
  ["app.js", `app.post("/up", (req, res) => req.files.report.mv("a.csv"));`, ["report"], ["csv"]],
  ["app.js", `app.post("/up", (req, res) => req.pipe(busboy(req)));`, [], []],
  ["app.py", `@app.post("/up")\ndef up():\n    request.files.getlist("docs[]")`, ["docs[]"], []],
  ["app.py", `@app.post("/up")\ndef up(scans: list[UploadFile]):\n    pass`, ["scans"], []],
  ["main.go", `mux.HandleFunc("/up", up)\nfunc up() {\n\tr.FormFile("data")\n}`, ["data"], []],
  ["README.md", "curl -Fscan=@a.pdf -F title=Bill localhost:3000/up", ["scan"], ["pdf"]],
  [
    "openapi.yaml",
    "openapi: 3.0.0\npaths: {/up: {post: {requestBody: {content: {multipart/form-data: {schema: {properties: {photo: {format: binary}}}}}}}}}",
    ["photo"],
    ["png"],
  ],
])("an upload in %s: %s", ([file, text, fields, kinds]) => {
  expect(discover({ [file]: text }).route("POST /up").upload).toEqual({ fields, kinds });
});

test("a handler that names the table of routes does not get the inputs of the others", () => {
  const { inputs } = discover({
    "main.go": `func Handler() http.Handler {
\tmux.HandleFunc("/a", plain)
\tmux.HandleFunc("/b", search)
\tmux.HandleFunc("/c", search)
}
func plain(w http.ResponseWriter, r *http.Request) {
\tvar next http.Handler
}
func search(w http.ResponseWriter, r *http.Request) {
\tr.URL.Query().Get("q")
}`,
  });
  expect([inputs("GET /a").query, inputs("GET /b").query]).toEqual([[], ["q"]]);
});

test("a Python server that holds its page's script", () => {
  const { labels } = discover({
    "server.py": `PAGE = "<script>document.title = 1</script>"
class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        if self.path == "/notes":
            save()`,
  });
  expect(labels).toEqual(["POST /notes"]);
});

test.each([
  [maxRoutes, false],
  [maxRoutes + 1, true],
])("with %i routes, whether some were left out is %s", (count, isOverfull) => {
  const routes = Array.from({ length: count }, (_, index) => `app.get("/thing${index}", show);`);
  const texts = new Map([["app.js", routes.join("\n")]]);
  const catalogue = discoverRoutes({ head: texts, base: texts }, [{ name: "web", dir: ".", isMain: true }]);
  expect([catalogue.routes.length, catalogue.isOverfull]).toEqual([maxRoutes, isOverfull]);
});
