const path = require("node:path");
const express = require("express");
const session = require("express-session");
const auth = require("./auth");
const db = require("./db");
const { h, layout } = require("./views");

const app = express();
app.use(express.static(path.join(__dirname, "../public")));
app.use(express.urlencoded({ extended: false }));
app.use(session({ secret: process.env.SESSION_SECRET || "dev", resave: false, saveUninitialized: false }));
app.use((req, res, next) => {
  req.user = db.users.find((user) => user.id === req.session.userId);
  req.field = (name) => String(req.body?.[name] ?? "").trim();
  res.page = (title, body) => res.send(layout(req.user, title, body));
  next();
});

app.get("/", (_req, res) => res.page("Recipe box", "<p>Your recipes, in one place.</p>"));
app.use(auth.router);
app.use("/recipes", auth.requireLogin, require("./recipes"));

app.get("/tips", auth.requireLogin, (_req, res) => res.page("Tips", "<p>Salt early, and taste often.</p>"));

app.get("/cooks", auth.requireLogin, (_req, res) => {
  res.page("Cooks", `<ul>${db.users.map((user) => `<li>${h(user.email)}</li>`).join("")}</ul>`);
});

app.listen(process.env.PORT || 3000, () => console.log("Recipe box is up"));
