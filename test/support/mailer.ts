/** Source for a Node server with no dependencies: `await sendMail(to, subject, html)` speaks SMTP to an outside host. */
export const mailerSource = `
async function sendMail(to, subject, html) {
  const socket = require("node:net").connect(587, "smtp.mail.example");
  const message = ["Subject: " + subject, "Content-Type: text/html", "", html, "."].join("\\r\\n");
  const lines = ["HELO app", "MAIL FROM:<app@shop.example>", "RCPT TO:<" + to + ">", "DATA", message, "QUIT"];
  for await (const reply of socket) {
    if (!/^[23]/.test(reply)) throw new Error(reply);
    if (lines.length > 0) socket.write(lines.shift() + "\\r\\n");
  }
}`;
