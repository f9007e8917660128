import { config } from "./config.js";

/** Whether the provider took the message. */
export async function sendMail(subject) {
  try {
    const response = await fetch(config.mail.url, {
      method: "POST",
      headers: { authorization: `Bearer ${config.mail.key}`, "content-type": "application/json" },
      body: JSON.stringify({ subject }),
      signal: AbortSignal.timeout(2000),
    });
    return response.ok;
  } catch {
    return false;
  }
}
