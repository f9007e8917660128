import csv
import os
from datetime import datetime
from functools import wraps

from flask import Flask, abort, flash, redirect, render_template, request, session
from werkzeug.security import check_password_hash, generate_password_hash

import db
import weather

app = Flask(__name__)
app.secret_key = os.environ.get("SECRET_KEY") or "dev"
app.teardown_appcontext(db.close)
db.init()


def login_required(view):
    @wraps(view)
    def guarded(**kwargs):
        return view(**kwargs) if "user" in session else redirect("/login")

    return guarded


@app.route("/register", methods=["GET", "POST"])
def register():
    if request.method == "POST":
        name, password = request.form["username"], generate_password_hash(request.form["password"])
        added = db.write("insert or ignore into users (name, password) values (?, ?)", name, password)
        flash("Welcome. Please log in." if added.rowcount else "That name is taken.")
        return redirect("/login" if added.rowcount else "/register")
    return render_template("account.html", action="Register")


@app.route("/login", methods=["GET", "POST"])
def login():
    if request.method == "POST":
        user = db.get().execute("select * from users where name = ?", [request.form["username"]]).fetchone()
        if user and check_password_hash(user["password"], request.form["password"]):
            session["user"] = user["id"]
            return redirect("/")
        flash("Wrong name or password.")
    return render_template("account.html", action="Log in")


@app.get("/")
@login_required
def index():
    plants = db.get().execute("select * from plants where owner = ?", [session["user"]]).fetchall()
    return render_template("plants.html", plants=plants)


def add_plant(name, every_days):
    days = int(every_days) if every_days.isdecimal() and len(every_days) < 4 else 7
    db.write("insert into plants (owner, name, every_days) values (?, ?, ?)", session["user"], name, days)


@app.post("/plants")
@login_required
def add():
    add_plant(request.form["name"], request.form.get("every_days", ""))
    return redirect("/")


@app.post("/plants/<plant_id>/water")
@login_required
def water(plant_id):
    now = datetime.now().isoformat(timespec="seconds")
    if not db.write("update plants set watered = ? where id = ? and owner = ?", now, plant_id, session["user"]).rowcount:
        abort(404)
    return redirect("/")


@app.post("/import")
@login_required
def import_plants():
    rows = csv.DictReader(request.files["file"].read().decode(errors="replace").splitlines())
    for row in rows:
        if row.get("name"):
            add_plant(row["name"], row.get("every_days") or "")
    return redirect("/")


@app.get("/weather")
def weather_page():
    return render_template("weather.html", forecast=weather.forecast())
