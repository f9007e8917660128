const form = document.getElementById("order");

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const price = 12 + Number(form.elements.guests.value) * 2.5;
  document.getElementById("quote").textContent = `${form.elements.customer.value}, that comes to €${price.toFixed(2)}.`;
});
