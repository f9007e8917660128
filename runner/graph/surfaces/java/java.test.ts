import { expect, it } from "vitest";
import { graphOf } from "../../test-support.ts";

it("finds Spring's routes, declared in a controller or in its interface", async () => {
  const { surfaces, surfacesLeadingTo } = await graphOf({
    "Orders.java": `@Controller @RequestMapping(Orders.BASE + "/orders") class Orders implements Api {
  static final String BASE = "/v1";
  @GetMapping({"", "/all"}) String list() { return "orders/list"; }
  @RequestMapping(path = "/{id}", method = RequestMethod.PUT) void save() {}
  public void remove() {}
}`,
    "Api.java": 'interface Api { @DeleteMapping("/{id}") void remove(); }',
    "templates/orders/list.html": "<p>Orders</p>",
  });
  expect(surfaces).toEqual(["DELETE /v1/orders/{id}", "GET /v1/orders", "GET /v1/orders/all", "PUT /v1/orders/{id}"]);
  expect(surfacesLeadingTo("Orders.remove")).toEqual(["DELETE /v1/orders/{id}"]);
  expect(surfacesLeadingTo("templates/orders/list.html")).toEqual(["GET /v1/orders", "GET /v1/orders/all"]);
});

it("finds JAX-RS resources, servlets, the JDK's server and programs", async () => {
  const { surfaces } = await graphOf({
    "src/App.java": `@ApplicationPath("api") class App {
  public static void main(String[] args) { HttpServer.create().createContext("/ping", exchange -> {}); }
}`,
    "src/Teas.java": '@Path("teas") class Teas { @GET @Path("{id}") Tea one() {} @POST void add() {} }',
    "src/Old.java": '@WebServlet("/old") class Old extends HttpServlet { void doPost() {} }',
  });
  expect(surfaces).toEqual(["ANY /ping", "ANY /ping/*", "App", "GET /api/teas/{id}", "POST /api/teas", "POST /old"]);
});
