import json
import os

from flask import Flask, abort, redirect, request, session

from login import login
from stores import query, queue

app = Flask(__name__)
app.secret_key = os.environ["SESSION_SECRET"]
app.register_blueprint(login)


@app.get("/api/health")
def health():
    return {"ok": queue.ping()}


@app.get("/api/table")
def table():
    dishes = query("select name, cook from dishes where confirmed order by id")
    return {"guest": session.get("email"), "dishes": dishes}


@app.post("/api/dishes")
def promise():
    cook = session.get("email") or abort(401)
    dish = request.form["dish"].replace("\0", "").strip() or abort(400)
    (row,) = query("insert into dishes (name, cook) values (:dish, :cook) returning token", dish=dish, cook=cook)
    queue.rpush("mail", json.dumps({"to": cook, "link": f"{os.environ['PUBLIC_URL']}/api/confirm/{row['token']}"}))
    return {}, 202


@app.get("/api/confirm/<uuid:token>")
def confirm(token):
    if not query("update dishes set confirmed = true where token = :token returning id", token=token):
        abort(404)
    return redirect("/")
