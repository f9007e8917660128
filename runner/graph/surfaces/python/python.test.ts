import { describe, expect, it } from "vitest";
import { graphOf } from "../../test-support.ts";

describe("Python's routes", () => {
  it("has Flask's, under the prefix that a blueprint is registered with", async () => {
    const { surfaces, surfacesLeadingTo } = await graphOf({
      "orders.py": `from flask import Blueprint
from flask.views import MethodView
bp = Blueprint("orders", __name__, url_prefix="/replaced")
@bp.before_request
def guard(): pass
@bp.route("/<int:id>", methods=["GET", "DELETE"])
def one(id): pass
class Notes(MethodView):
    def post(self): pass
bp.add_url_rule("/notes", view_func=Notes.as_view("notes"))`,
      "app.py": `from flask import Flask
from orders import bp
app = Flask(__name__)
app.register_blueprint(bp, url_prefix="/orders")
@app.get("/")
def home(): pass`,
    });
    const orders = ["DELETE /orders/<int:id>", "GET /orders/<int:id>", "POST /orders/notes"];
    expect(surfaces.filter((one) => one !== "GET /")).toEqual(orders);
    expect(surfacesLeadingTo("guard")).toEqual(orders);
    expect(surfacesLeadingTo("home")).toEqual(["GET /"]);
  });

  it("has FastAPI's with their dependencies, and Starlette's", async () => {
    const { surfaces, surfacesLeadingTo } = await graphOf({
      "app.py": `from fastapi import APIRouter, Depends, FastAPI
from starlette.routing import Mount, Route
def user(): pass
def key(): pass
User = Annotated[str, Depends(user)]
router = APIRouter(prefix="/items")
@router.get("")
def items(): pass
@router.post("/{id}")
def save(who: User): pass
def ping(request): pass
app = FastAPI(routes=[Mount("/ops", routes=[Route("/ping", ping)])])
app.include_router(router, prefix="/v1", dependencies=[Depends(key)])`,
    });
    expect(surfaces).toEqual(["GET /ops/ping", "GET /v1/items", "POST /v1/items/{id}"]);
    expect(surfacesLeadingTo("user")).toEqual(["POST /v1/items/{id}"]);
    expect(surfacesLeadingTo("key")).toEqual(["GET /v1/items", "POST /v1/items/{id}"]);
  });

  it("has Django's, through includes, class-based views and view sets", async () => {
    const { surfaces, surfacesLeadingTo } = await graphOf({
      "site/urls.py": `from django.urls import include, path
urlpatterns = [path("shop/", include("shop.urls"))]`,
      "shop/urls.py": String.raw`from django.urls import include, path, re_path
from rest_framework.routers import DefaultRouter
from . import views
router = DefaultRouter()
router.register("orders", views.Orders)
urlpatterns = [
    re_path(r"^pay/(?P<id>\d+)/$", views.pay),
    path("tea/", include([path("", views.Teas.as_view())])),
    path("api/", include(router.urls)),
]`,
      "shop/views.py": `from django.views.generic import ListView
from rest_framework import viewsets
@require_POST
def pay(request): pass
class Teas(ListView):
    def get_queryset(self): pass
class Orders(viewsets.ReadOnlyModelViewSet):
    @action(detail=True, methods=["post"])
    def cancel(self, request): pass`,
    });
    expect(surfaces).toEqual([
      "GET /shop/api/orders/",
      "GET /shop/api/orders/<pk>/",
      "GET /shop/tea/",
      "POST /shop/api/orders/<pk>/cancel/",
      "POST /shop/pay/<id>/",
    ]);
    expect(surfacesLeadingTo("get_queryset")).toEqual(["GET /shop/tea/"]);
    expect(surfacesLeadingTo("cancel")).toEqual(["POST /shop/api/orders/<pk>/cancel/"]);
  });

  it("has those of http.server", async () => {
    const { surfacesLeadingTo } = await graphOf({
      "server.py": `from http.server import BaseHTTPRequestHandler
def quote(): pass
class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        if self.path == "/quotes":
            quote()
        elif self.path == "/other":
            pass`,
    });
    expect(surfacesLeadingTo("quote")).toEqual(["POST /quotes"]);
  });
});

it("finds the commands of Click, Typer, argparse, manage.py and pyproject.toml", async () => {
  const { surfacesLeadingTo } = await graphOf({
    "pyproject.toml": '[project.scripts]\nshop = "work:work"',
    "work.py": "def work(): pass",
    "clicked.py": `import click
from work import work
@click.group()
def cli(): pass
@cli.group()
def db(): pass
@db.command()
def load_all(): work()
@db.command("drop")
def other(): pass`,
    "typed.py": `import typer
from work import work
app, users = typer.Typer(), typer.Typer()
app.add_typer(users, name="users")
@users.command()
def add(): work()`,
    "parsed.py": `import argparse
from work import work
commands = argparse.ArgumentParser().add_subparsers()
one = commands.add_parser("export")
one.set_defaults(run=work)
one = commands.add_parser("idle")
one.set_defaults(run=print)`,
    "shop/management/commands/bill.py":
      "from work import work\nclass Command(BaseCommand):\n    def handle(self): work()",
  });
  expect(surfacesLeadingTo("work.py:work")).toEqual(["db load-all", "export", "manage.py bill", "shop", "users add"]);
});
