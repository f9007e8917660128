const h = (value) => String(value ?? "").replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);

const memberNav = `<a href="/recipes">My recipes</a> <a href="/recipes/new">Add a recipe</a> <a href="/cooks">Cooks</a>
<form method="post" action="/logout"><button>Sign out</button></form>`;
const guestNav = `<a href="/login">Sign in</a> <a href="/signup">Create account</a>`;

const layout = (user, title, body) => `<!doctype html><html lang="en"><meta charset="utf-8">
<title>${h(title)}</title><link rel="stylesheet" href="/style.css">
<nav><a href="/">Recipe box</a> <a href="/tips">Tips</a> ${user ? memberNav : guestNav}</nav>
<main><h1>${h(title)}</h1>${body}</main></html>`;

const problem = (text) => (text ? `<p role="alert">${h(text)}</p>` : "");

const credentials = (action, error) => `${problem(error)}<form method="post">
<label>Email <input type="email" name="email" required></label>
<label>Password <input type="password" name="password" required></label>
<button>${action}</button></form>`;

const recipeForm = (recipe, error) => `${problem(error)}<form method="post">
<label>Title <input name="title" value="${h(recipe.title)}" required></label>
<label>Servings <input type="number" name="servings" min="1" value="${h(recipe.servings ?? 2)}"></label>
<label>Method <textarea name="method">${h(recipe.method)}</textarea></label>
<button>Save recipe</button></form>`;

const recipePage = (recipe) => `<p>Serves ${recipe.servings}</p><p>${h(recipe.method)}</p>
<a href="/recipes/${recipe.id}/edit">Edit</a>
<h2>Notes</h2><ul>${recipe.notes.map((note) => `<li>${h(note)}</li>`).join("")}</ul>
<form method="post" action="/recipes/${recipe.id}/notes">
<label>Note <input name="note" required></label><button>Add note</button></form>
<form method="post" action="/recipes/${recipe.id}/delete"><button>Delete</button></form>`;

module.exports = { h, layout, credentials, recipeForm, recipePage };
