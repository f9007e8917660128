const [list, signIn, form, notice] = ["ul", "a", "form", "output"].map((tag) => document.querySelector(tag));

const { guest, dishes } = await (await fetch("/api/table")).json();
for (const { name, cook } of dishes) {
  list.appendChild(document.createElement("li")).textContent = `${name}, from ${cook}`;
}
(guest ? form : signIn).hidden = false;

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { ok } = await fetch("/api/dishes", { method: "POST", body: new URLSearchParams(new FormData(form)) });
  notice.textContent = ok ? "Check your mail to confirm it." : "That did not work.";
});
