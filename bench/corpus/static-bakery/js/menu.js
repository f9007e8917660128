const veganOnly = document.getElementById("vegan");

async function showMenu() {
  const items = await (await fetch("menu.json")).json();
  const shown = items.filter((item) => item.vegan || !veganOnly.checked);
  const rows = shown.map((item) => `<li>${item.name}: €${item.price.toFixed(2)}</li>`);
  document.getElementById("menu").innerHTML = rows.join("");
}

veganOnly.addEventListener("change", showMenu);
showMenu();
