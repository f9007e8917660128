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
  expect(commands.install).toMatch(/'fastapi>=0.110.1,<0.111' rich;.* poetry.lock .* && pip install uvicorn$/);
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
