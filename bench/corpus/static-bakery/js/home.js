const hours = document.getElementById("hours");

document.getElementById("show-hours").addEventListener("click", () => {
  hours.hidden = !hours.hidden;
});

document.getElementById("clock").textContent = `It is ${new Date().toLocaleTimeString()}.`;
window.visitCounter.count("home");
