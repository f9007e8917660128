from pathlib import Path

from stores import connect

with connect() as connection:
    connection.run("create table if not exists migrations (name text primary key)")
    applied = {name for (name,) in connection.run("select name from migrations")}
    for path in sorted(Path("migrations").glob("*.sql")):
        if path.name in applied:
            continue
        connection.run("begin")
        connection.run(path.read_text())
        connection.run("insert into migrations values (:name)", name=path.name)
        connection.run("commit")
        print("Applied", path.name)
