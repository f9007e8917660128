const { randomBytes, scryptSync } = require("node:crypto");

const users = [];
const recipes = [];
let lastId = 0;

const hash = (password, salt) => scryptSync(password, salt, 32).toString("hex");

function addUser(email, password) {
  const salt = randomBytes(8).toString("hex");
  const user = { id: ++lastId, email, salt, hash: hash(password, salt) };
  users.push(user);
  return user;
}

function addRecipe(fields) {
  const recipe = { id: ++lastId, notes: [], ...fields };
  recipes.push(recipe);
  return recipe;
}

const checkLogin = (email, password) => users.find((u) => u.email === email && u.hash === hash(password, u.salt));

const cook = addUser("cook@example.com", "simmer-gently");
addRecipe({ owner: cook.id, title: "Leek soup", servings: 4, method: "Sweat the leeks, add stock, blend." });

module.exports = { users, recipes, addUser, addRecipe, checkLogin };
