const { Router } = require("express");
const db = require("./db");
const { credentials } = require("./views");

const router = Router();

function enter(req, res, user) {
  req.session.userId = user.id;
  res.redirect("/recipes");
}

router.get("/login", (_req, res) => res.page("Sign in", credentials("Sign in")));
router.get("/signup", (_req, res) => res.page("Create account", credentials("Create account")));

router.post("/login", (req, res) => {
  const user = db.checkLogin(req.field("email"), req.field("password"));
  if (!user) return res.status(401).page("Sign in", credentials("Sign in", "Wrong email or password."));
  enter(req, res, user);
});

router.post("/signup", (req, res) => {
  const refuse = (error) => res.status(400).page("Create account", credentials("Create account", error));
  const email = req.field("email");
  if (!email.includes("@")) return refuse("Enter an email address.");
  if (db.users.some((user) => user.email === email)) return refuse("That address is taken.");
  if (req.field("password").length < 6) return refuse("Use at least 6 characters.");
  enter(req, res, db.addUser(email, req.field("password")));
});

router.post("/logout", (req, res) => req.session.destroy(() => res.redirect("/")));

const requireLogin = (req, res, next) => (req.user ? next() : res.redirect("/login"));

module.exports = { router, requireLogin };
