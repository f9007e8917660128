const { Router } = require("express");
const db = require("./db");
const { h, recipeForm, recipePage } = require("./views");

const router = Router();

function readRecipe(req) {
  const servings = Math.max(1, Number.parseInt(req.field("servings"), 10) || 1);
  return { title: req.field("title"), servings, method: req.field("method") };
}

router.param("id", (req, res, next, id) => {
  req.recipe = db.recipes.find((recipe) => recipe.id === Number(id) && recipe.owner === req.user.id);
  if (!req.recipe) return res.status(404).page("Not found", "<p>There is no such recipe.</p>");
  next();
});

router.get("/", (req, res) => {
  const mine = db.recipes.filter((recipe) => recipe.owner === req.user.id);
  const items = mine.map((recipe) => `<li><a href="/recipes/${recipe.id}">${h(recipe.title)}</a></li>`);
  res.page("My recipes", `<ul>${items.join("")}</ul>`);
});

router.get("/new", (_req, res) => res.page("New recipe", recipeForm({})));

router.post("/new", (req, res) => {
  const fields = readRecipe(req);
  if (!fields.title) return res.status(400).page("New recipe", recipeForm(fields, "Give it a title."));
  const recipe = db.addRecipe({ ...fields, owner: req.user.id });
  res.redirect(`/recipes/${recipe.id}`);
});

router.get("/:id", (req, res) => res.page(req.recipe.title, recipePage(req.recipe)));
router.get("/:id/edit", (req, res) => res.page("Edit recipe", recipeForm(req.recipe)));

router.post("/:id/edit", (req, res) => {
  const fields = readRecipe(req);
  if (!fields.title) return res.status(400).page("Edit recipe", recipeForm(fields, "Give it a title."));
  Object.assign(req.recipe, fields);
  res.redirect(`/recipes/${req.recipe.id}`);
});

router.post("/:id/notes", (req, res) => {
  if (req.field("note")) req.recipe.notes.push(req.field("note"));
  res.redirect(`/recipes/${req.recipe.id}`);
});

router.post("/:id/delete", (req, res) => {
  db.recipes.splice(db.recipes.indexOf(req.recipe), 1);
  res.redirect("/recipes");
});

module.exports = router;
