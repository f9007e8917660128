import { describe, expect, it } from "vitest";
import { graphOf } from "../../test-support.ts";

const app = (library, body) =>
  graphOf({ "go.mod": "module shop", "web/web.go": `package web\nimport ("net/http"; "${library}")\n${body}` });

describe("Go's routes", () => {
  it("has those of net/http, and takes no request for one", async () => {
    const { surfaces, surfacesLeadingTo } = await app(
      "fmt",
      `type Files struct{}
func (Files) ServeHTTP() {}
func show() {}
func api() http.Handler { mux := http.NewServeMux(); mux.HandleFunc("GET /items/{id}", show); return logged(mux) }
func logged(next http.Handler) http.Handler { return next }
func serve(body io.Reader) {
  http.Handle("/api/", http.StripPrefix("/api", api()))
  http.Handle("/files/", Files{})
  http.Post("/elsewhere", "text/plain", body)
}`,
    );
    expect(surfaces).toEqual(["ANY /files/*", "GET /api/items/{id}"]);
    expect(surfacesLeadingTo("ServeHTTP")).toContain("ANY /files/*");
  });

  it("has chi's, through closures, helpers and mounts", async () => {
    const { surfaces, surfacesLeadingTo } = await app(
      "github.com/go-chi/chi/v5",
      `func show() {}
func guard() {}
func orders(r chi.Router) { r.With(guard).Delete("/{id}", show) }
func admin() chi.Router { r := chi.NewRouter(); r.Get("/stats", show); return r }
func serve() {
  r := chi.NewRouter()
  r.Route("/v1", func(r chi.Router) {
    r.Route("/orders", func(r chi.Router) { r.Get("/", show); orders(r) })
    r.Mount("/admin", admin())
  })
}`,
    );
    expect(surfaces).toEqual(["DELETE /v1/orders/{id}", "GET /v1/admin/stats", "GET /v1/orders/"]);
    expect(surfacesLeadingTo("guard")).toEqual(["DELETE /v1/orders/{id}"]);
  });

  it.each([
    ["github.com/gin-gonic/gin", "gin.Default()", "*gin.RouterGroup"],
    ["github.com/labstack/echo/v4", "echo.New()", "*echo.Group"],
  ])("has the groups of %s", async (library, made, type) => {
    const { surfaces, surfacesLeadingTo } = await app(
      library,
      `func show() {}
func guard() {}
func users(group ${type}) { group.POST("", show) }
func serve() { r := ${made}; r.GET("/open", show); v1 := r.Group("/v1", guard); users(v1.Group("/users")) }`,
    );
    expect(surfaces).toEqual(["GET /open", "POST /v1/users"]);
    expect(surfacesLeadingTo("guard")).toEqual(["POST /v1/users"]);
  });

  it("has one for each call of a helper that is given the path", async () => {
    const { surfaces, surfacesLeadingTo } = await app(
      "github.com/go-chi/chi/v5",
      `func lister() http.Handler { return nil }
func list(r chi.Router, name string) { handler := lister(); r.Get("/" + name, handler) }
func serve() { r := chi.NewRouter(); list(r, "teas"); list(r, "pots") }`,
    );
    expect(surfaces).toEqual(["GET /pots", "GET /teas"]);
    expect(surfacesLeadingTo("lister")).toEqual(surfaces);
  });

  it("has gorilla's", async () => {
    const { surfaces } = await app(
      "github.com/gorilla/mux",
      `func show() {}
func serve() {
  api := mux.NewRouter().PathPrefix("/api").Subrouter()
  api.HandleFunc("/tea", show).Methods(http.MethodGet, "PUT")
  api.Methods("POST").Path("/pots").HandlerFunc(show)
}`,
    );
    expect(surfaces).toEqual(["GET /api/tea", "POST /api/pots", "PUT /api/tea"]);
  });
});

it("finds main packages and Cobra's commands", async () => {
  const { surfaces, surfacesLeadingTo } = await graphOf({
    "cmd/shop/main.go": `package main
import "github.com/spf13/cobra"
var root = &cobra.Command{Use: "shop"}
func export() *cobra.Command { return &cobra.Command{Use: "export FILE", RunE: write} }
func write() {}
func init() { root.AddCommand(export(), &cobra.Command{Use: "idle", Run: func() {}}) }
func main() { root.Execute() }`,
  });
  expect(surfaces).toEqual(["cmd/shop", "shop export", "shop idle"]);
  expect(surfacesLeadingTo("write")).toEqual(["shop export"]);
});
