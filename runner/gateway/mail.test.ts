import { createServer } from "node:net";
import { createTransport } from "nodemailer";
import { expect, onTestFinished, test } from "vitest";
import { listen } from "../../lib/sockets.ts";
import { refusedCalls } from "../confirm/refused-calls.ts";
import { decoyEnv } from "../side/decoys.ts";
import { readMailBody } from "./mail-body.ts";
import { host, startGateway } from "./test-support.ts";

async function startSink({ secure = false, ...options } = {}) {
  const started = await startGateway();
  const server = createServer((socket) => started.gateway.acceptMail(socket, started.side, secure));
  const { port, close } = await listen(server, { host, port: 0 });
  onTestFinished(close);
  const tls = { ca: started.ca, servername: "smtp.mail.example" };
  const transport = createTransport({ host, port, secure, tls, ...options });
  const send = (mail) => transport.sendMail({ from: "app@shop.example", to: "ada@example.com", ...mail });
  return { ...started, send };
}

test.for([
  ["in the clear", { ignoreTLS: true }],
  ["after STARTTLS, with any login", { requireTLS: true, auth: { user: "apikey", pass: "any" } }],
  ["with TLS first", { secure: true }],
])("takes mail %s", async ([, options]) => {
  const { send, client } = await startSink(options);
  await send({ subject: "Grüße", text: "Déjà vu", bcc: "audit@shop.example" });
  expect(await client.readMail()).toEqual([
    { to: ["ada@example.com", "audit@shop.example"], subject: "Grüße", text: "Déjà vu", links: [] },
  ]);
  expect(await client.readMail()).toEqual([]);
});

test("a long link survives the transfer encoding, and a large attachment does not hide the text", async () => {
  const { send, client } = await startSink();
  const url = `http://localhost:3000/reset?token=${"a=".repeat(80)}&next=/`;
  const attachments = [{ filename: "big.bin", content: Buffer.alloc(3_000_000) }];
  await send({ html: `<p>Héllo <a href="${url.replace("&", "&amp;")}">Choose <b>a password</b></a>`, attachments });
  expect(await client.readMail()).toMatchObject([
    { text: "Héllo Choose a password", links: [{ url, label: "Choose a password" }] },
  ]);
});

test("a reset forgets mail, and each mail is a call in which a decoy is seen", async () => {
  const { send, client, lookUp } = await startSink();
  await client.setDecoys(["KEY"]);
  lookUp("smtp.mail.example");
  await send({ subject: "Debug", text: `key=${decoyEnv(["KEY"]).KEY}` });
  await client.setMocks({});
  expect(await client.readMail()).toEqual([]);
  const calls = await client.readCalls();
  expect(calls.at(-1)).toMatchObject({ outcome: "mailed", request: "MAIL /ada@example.com", decoys: ["KEY"] });
  expect(refusedCalls(calls)).toEqual([]);
});

test("a mail's text leaves out styles, and its links leave out punctuation and other schemes", () => {
  const html = '<title>T</title><style>p{}</style><td>One</td><td>two</td><a href="javascript:alert(1)">x</a>';
  expect(readMailBody("See (https://shop.example/a?b=1).", html)).toEqual({
    text: "One two x\nSee (https://shop.example/a?b=1).",
    links: [{ url: "https://shop.example/a?b=1", label: "" }],
  });
});
