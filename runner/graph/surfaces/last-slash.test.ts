import { expect, test } from "vitest";
import { graphOf } from "../test-support.ts";

const restFramework = (options) => ({
  "urls.py": `from django.urls import include, path
from rest_framework import routers, viewsets
class Notes(viewsets.GenericViewSet):
    def create(self, request): pass
router = routers.SimpleRouter(${options})
router.register("notes", Notes)
urlpatterns = [path("", include(router.urls))]`,
});

const apps = {
  Django: {
    "urls.py": `from django.urls import path
@require_POST
def save(request): pass
urlpatterns = [path("notes/", save), path("tags", save)]`,
  },
  Flask: {
    "app.py": `from flask import Blueprint, Flask
app = Flask(__name__)
notes = Blueprint("notes", __name__, url_prefix="/notes")
@notes.post("/")
def save(): pass
@app.post("/tags")
def tag(): pass
app.register_blueprint(notes)`,
  },
  FastAPI: {
    "app.py": `from fastapi import APIRouter
notes = APIRouter(prefix="/notes")
tags = APIRouter(prefix="/tags")
@notes.post("/")
def save(): pass
@tags.post("")
def tag(): pass`,
  },
  Hono: {
    "app.js": `import { Hono } from "hono";
const app = new Hono();
const tags = new Hono();
tags.post("/", (c) => c.text(""));
app.post("/notes/", (c) => c.text(""));
app.route("/tags", tags);`,
  },
  Gin: {
    "main.go": `package main
import "github.com/gin-gonic/gin"
func save(c *gin.Context) {}
func main() {
  r := gin.New()
  r.Group("/notes").POST("/", save)
  r.POST("/tags", save)
}`,
  },
  Spring: {
    "Notes.java": `@RestController
class Notes {
  @PostMapping("/notes/") void save() {}
  @PostMapping("/tags") void tag() {}
}`,
  },
};

test.each(Object.keys(apps))("%s: a route has a last slash only where the app wants one", async (name) => {
  const { surfaces, callees } = await graphOf(apps[name]);

  expect(surfaces.filter((one) => one.startsWith("POST"))).toEqual(["POST /notes/", "POST /tags"]);
  expect(callees("POST /notes")).toEqual(callees("POST /notes/"));
});

test.each([
  ["", "POST /notes/"],
  ["trailing_slash=False", "POST /notes"],
])("the REST framework's SimpleRouter(%s) serves %s", async (options, route) => {
  expect((await graphOf(restFramework(options))).surfaces).toEqual([route]);
});
