import { expect, test } from "vitest";
import { graphOf } from "../../test-support.ts";

const using = (name) => ({ dependencies: { [name]: "*" } });
const component = "export default function View() {}";

test("Next.js: pages and routes of both routers, under their layouts", async () => {
  const { surfaces, surfacesLeadingTo, callees } = await graphOf({
    "web/package.json": using("next"),
    "web/src/lib.ts": "export function total() {}\nexport function banner() {}",
    "web/src/app/(shop)/layout.tsx": `import { banner } from "@/lib";\nexport default () => banner();`,
    "web/src/app/(shop)/cart/page.tsx": `export default function Cart() { fetch("/api/carts/7"); }`,
    "web/src/app/page.tsx": component,
    "web/src/app/_parts/page.tsx": component,
    "web/src/app/api/carts/[id]/route.ts": `import { total } from "@/lib";
export function GET() { return total(); }
export const DELETE = guarded(async () => {});`,
    "web/src/pages/_app.tsx": component,
    "web/src/pages/posts/index.tsx": component,
    "web/src/pages/api/ping.ts": component,
    "other/pages/not-next.tsx": component,
  });

  expect(surfaces).toEqual(["/", "/cart", "/posts", "ANY /api/ping", "DELETE /api/carts/[id]", "GET /api/carts/[id]"]);
  expect(surfacesLeadingTo("total")).toEqual(["/cart", "GET /api/carts/[id]"]);
  expect(surfacesLeadingTo("banner")).toEqual(["/cart"]);
  expect(callees("GET")).toEqual(["total"]);
});

test("Nuxt: pages and server routes, with what they use and never import", async () => {
  const { surfaces, surfacesLeadingTo } = await graphOf({
    "package.json": using("nuxt"),
    "app/pages/index.vue": "<template><shop-price-tag /></template>",
    "app/pages/users/[id].vue": "<script setup>\nconst user = useUser();\n</script>",
    "app/components/shop/PriceTag.vue": "<script setup>\nfunction round() {}\n</script>",
    "app/composables/user.ts": `export const useUser = () => $fetch("/api/me");`,
    "server/api/me.get.ts": "export default defineEventHandler(() => session());",
    "server/routes/feed.ts": "export default defineEventHandler(() => {});",
    "server/utils/session.ts": "export function session() {}",
  });

  expect(surfaces).toEqual(["/", "/users/[id]", "ANY /feed", "GET /api/me"]);
  expect(surfacesLeadingTo("session")).toEqual(["/users/[id]", "GET /api/me"]);
  expect(surfacesLeadingTo("round")).toEqual(["/"]);
});

test("SvelteKit: pages with their loaders, actions and endpoints", async () => {
  const { surfaces, surfacesLeadingTo } = await graphOf({
    "package.json": using("@sveltejs/kit"),
    "src/lib/db.js": "export function read() {}\nexport function write() {}",
    "src/routes/+page.svelte": "<h1>Hi</h1>",
    "src/routes/(app)/notes/[id=number]/+page.svelte": "<h1>Note</h1>",
    "src/routes/(app)/notes/[id=number]/+page.server.js": `import * as db from "$lib/db";
export const load = () => db.read();
export const actions = { default: () => db.write() };`,
    "src/routes/feed/+server.js": "export function GET() {}",
  });

  expect(surfaces).toEqual(["/", "/notes/[id]", "GET /feed", "POST /notes/[id]"]);
  expect(surfacesLeadingTo("read")).toEqual(["/notes/[id]"]);
  expect(surfacesLeadingTo("write")).toContain("POST /notes/[id]");
});

test("Remix: a file's name is its address", async () => {
  const { surfaces, surfacesLeadingTo } = await graphOf({
    "package.json": using("@remix-run/react"),
    "app/routes/_index.tsx": component,
    "app/routes/_auth.tsx": `export function loader() { check(); }\nfunction check() {}\n${component}`,
    "app/routes/_auth.login.tsx": `export function action() { logIn(); }\nfunction logIn() {}\n${component}`,
    "app/routes/users.$id_.edit/route.tsx": component,
    "app/routes/users.$id_.edit/avatar.tsx": component,
    "app/routes/sitemap[.]xml.ts": "export function loader() {}",
    "app/routes/login.server.ts": "export function loader() {}",
  });

  expect(surfaces).toEqual(["/", "/login", "/users/:id/edit", "GET /sitemap.xml", "POST /login"]);
  expect(surfacesLeadingTo("check")).toEqual(["/login"]);
  expect(surfacesLeadingTo("logIn")).toEqual(["POST /login"]);
});

test("React Router: routes.ts says what each module serves", async () => {
  const { surfaces, surfacesLeadingTo } = await graphOf({
    "package.json": using("@react-router/dev"),
    "app/routes.ts": `import { index, layout, prefix, route } from "@react-router/dev/routes";
export default [index("routes/home.tsx"), ...prefix("teams", [layout("routes/frame.tsx", [route(":id", "routes/team.tsx")])])];`,
    "app/routes/home.tsx": component,
    "app/routes/frame.tsx": "export default function Frame() {}",
    "app/routes/team.tsx": component,
  });

  expect(surfaces).toEqual(["/", "/teams/:id"]);
  expect(surfacesLeadingTo("Frame")).toEqual(["/teams/:id"]);
});

test.each([
  [
    "elements",
    `const App = () => <Routes>
  <Route path="/" element={<Home />} />
  <Route path="/teams" element={<Frame />}><Route path=":id" element={<Team />} /></Route>
</Routes>;`,
  ],
  [
    "a table",
    `const routes = [
  { path: "/", component: Home },
  { path: "/teams", component: Frame, children: [{ path: ":id", component: () => import("./team") }] },
];`,
  ],
])("a router in the browser, by %s", async (_, source) => {
  const { surfaces, surfacesLeadingTo } = await graphOf({
    "app.jsx": `import Team from "./team";\nfunction Home() {}\nfunction Frame() {}\n${source}`,
    "team.jsx": "export default function Team() {}",
  });

  expect(surfaces).toEqual(["/", "/teams", "/teams/:id"]);
  expect(surfacesLeadingTo("Team")).toEqual(["/teams/:id"]);
  expect(surfacesLeadingTo("Frame")).toEqual(["/teams", "/teams/:id"]);
});

test("TanStack Router: a file route", async () => {
  const { surfacesLeadingTo } = await graphOf({
    "post.tsx": `export const Route = createFileRoute("/_auth/posts/$id")({ component: Post });\nfunction Post() {}`,
  });

  expect(surfacesLeadingTo("Post")).toEqual(["/posts/:id"]);
});

test("a static page leads to what its scripts do, and a template is no page", async () => {
  const { surfaces, surfacesLeadingTo } = await graphOf({
    "public/index.html": "<h1>Hi</h1>",
    "public/cart.html": `<script src="/cart.js"></script>`,
    "public/cart.js": `function total() {}\ndocument.addEventListener("click", () => total());`,
    "views/row.html": "<tr></tr>",
  });

  expect(surfaces).toEqual(["/", "/cart.html"]);
  expect(surfacesLeadingTo("total")).toEqual(["/cart.html"]);
});
