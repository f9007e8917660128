import { expect, test } from "vitest";
import { fenced, specOf } from "../test-support.ts";

const main = 'if __name__ == "__main__":\n';

test("Django is migrated, gets an account, and runs without its reloader even beside a Procfile", () => {
  const { commands, env, checks, image } = specOf({
    "manage.py": "import django",
    "site/settings.py": '"django.contrib.auth", "django.contrib.staticfiles"',
    "shop/models.py": "class Item(models.Model): pass",
    "shop/tests.py": "def test_it(self): pass",
    "requirements.txt": "Django==4.2",
    "runtime.txt": "python-3.10.4",
    Procfile: "web: gunicorn site.wsgi",
  });
  expect(commands.start).toBe('python3 manage.py runserver --noreload --insecure "$PORT"');
  expect(commands.migrate).toMatch(/makemigrations --noinput shop.*migrate --noinput.*createsuperuser/);
  expect(env.DJANGO_SUPERUSER_USERNAME).toBe("admin");
  expect([checks.test, image]).toEqual(["python3 manage.py test --noinput", "python:3.10-bookworm"]);
});

test("a Flask factory gets its database made", () => {
  const { commands, env } = specOf({
    "blog/__init__.py": "def create_app():\n    app = Flask(__name__)",
    "blog/db.py": '@click.command("init-db")\ndef init_db_command(): pass',
    "requirements.txt": "Flask==2.2.2",
  });
  expect(env.FLASK_APP).toBe("blog");
  expect(commands).toMatchObject({ migrate: "flask init-db", start: 'flask run --no-reload --port "$PORT"' });
  expect(commands.install).toContain("-r requirements.txt 'werkzeug<3'");
});

test("a main block that prepares data is run, and imports stand in for requirements", () => {
  const { commands } = specOf({
    "app.py": `from flask import Flask\napp = Flask("a")\n${main}    init_db()\n    app.run()`,
  });
  expect(commands).toEqual({ install: expect.stringMatching(/venv.* && pip install flask$/), start: "python3 app.py" });
});

test("FastAPI under Poetry gets its requirements and a server", () => {
  const { commands } = specOf({
    "pyproject.toml": '[tool.poetry.dependencies]\npython = "^3.9"\nfastapi = "^0.110.1"\nrich = "*"',
    "poetry.lock": "",
    "app/main.py": "api = FastAPI()",
  });
  expect(commands.start).toBe('uvicorn app.main:api --port "$PORT"');
  expect(commands.install).toMatch(/'fastapi>=0.110.1,<0.111.0' rich;.* poetry.lock .* && pip install uvicorn$/);
});

test.for([
  { "pyproject.toml": '[project]\nname = "a"\n[project.scripts]\ntally = "a:main"' },
  { "pyproject.toml": '[project]\nname = "a"\n[project.entry-points.console_scripts]\ntally = "a:main"' },
  { "setup.py": 'setup(entry_points={"console_scripts": ["tally=a:main"]})' },
])("a console script is a program: %j", (files) => {
  const spec = specOf(files as Record<string, string>);
  expect(spec).toMatchObject({ listens: false, programs: { tally: "tally" } });
  expect(spec.commands.install).toContain("--editable .");
});

test("a package with a main module is a program, with unittest for its tests", () => {
  const spec = specOf({
    "tally/__init__.py": "",
    "tally/__main__.py": "",
    "tests/test_a.py": "import unittest\ndef test_a(self): pass",
  });
  expect(spec).toMatchObject({
    programs: { tally: "python3 -m tally" },
    checks: { test: "python3 -m unittest discover -s tests" },
  });
});

test("a script with a serving subcommand is both a program and a server", () => {
  const spec = specOf({
    "notes.py": `import argparse\nparser.add_subparsers()\n${main}    server.serve_forever()`,
    "README.md": fenced("python notes.py add milk\npython notes.py serve --port 8000"),
  });
  expect(spec.commands.start).toBe("python3 notes.py serve --port 8000");
  expect(spec.programs).toEqual({ "notes.py": "python3 notes.py" });
});

test.for<[Record<string, string>, string]>([
  [{ "requirements.txt": "-r lists/all.txt", "lists/all.txt": "Flask == 0.12.2" }, "3.9 3.8"],
  [{ "requirements.txt": "Django~=6.0" }, "3.12 3.13 3.14"],
  [
    { "pyproject.toml": '[project]\nrequires-python = ">=3.10"', "poetry.lock": 'name = "flask"\nversion = "1.1.4"' },
    "3.10 3.11 3.9",
  ],
  [
    { "pyproject.toml": '[project]\nrequires-python = ">=3.8"', ".python-version": "# not 3.9\n3.13.1" },
    "3.13 3.14 3.12",
  ],
  [
    { "pyproject.toml": '[project]\nrequires-python = ">=3.14"', "requirements.txt": "pydantic==1.10.22" },
    "3.14 3.15 3.13",
  ],
  [{ "runtime.txt": "python-3.6.4" }, "3.8 3.9 3.7"],
])("%j gets Python %s", ([files, lines]) => {
  const { commands, image } = specOf({ "app.py": "import flask", ...files });
  expect(commands.install).toContain(`) ${lines}; do`);
  expect(image).toBe(`python:${lines.split(" ")[0]}-bookworm`);
});

test.for([
  ["from app.notes import router", "backend/app/notes.py", "--app-dir backend app.main:app"],
  ["import notes", "backend/app/notes.py", "--app-dir backend/app main:app"],
  ["from .notes import router", "backend/app/notes.py", "backend.app.main:app"],
])("FastAPI with %j is imported from the right folder", ([line, other = "", target]) => {
  const files = { "requirements.txt": "fastapi", "backend/app/main.py": `${line}\napp = FastAPI()`, [other]: "" };
  expect(specOf(files).commands.start).toBe(`uvicorn ${target} --port "$PORT"`);
});

test("tables that nothing makes are made from the models", () => {
  const source = "app = Flask(__name__)\ndb = SQLAlchemy(app)\n";
  expect(specOf({ "app.py": source }).commands.migrate).toMatch(/create_all.*flask shell$/);
  expect(specOf({ "app.py": `${source}db.create_all()` }).commands.migrate).toBeUndefined();
});

test("a package whose version is in git gets one, and a dependency from elsewhere is not asked of the index", () => {
  const { commands } = specOf({
    "pyproject.toml": `[build-system]\nrequires = ["poetry-dynamic-versioning"]\n[tool.poetry]\nname = "a"
      [tool.poetry.dependencies]\nours = { path = "../ours" }\nrich = "~13"\npsycopg2 = "*"`,
  });
  expect(commands.install).toContain("set -- 'rich>=13.0.0,<14.0.0' psycopg2-binary;");
  expect(commands.install).toContain("POETRY_DYNAMIC_VERSIONING_BYPASS=999.0 pip install");
});
