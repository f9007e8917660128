import type { Socket } from "node:net";
import PostalMime from "postal-mime";
import { SMTPServer, type SMTPServerSession } from "smtp-server";
import { truncate } from "../../lib/text.ts";
import { decoysIn } from "../side/decoys.ts";
import type { Authority } from "./authority.ts";
import { readMailBody } from "./mail-body.ts";
import { mailHost } from "./protocol.ts";
import { readStart } from "./read-start.ts";
import type { SideState } from "./side-state.ts";

const readBytes = 2 * 1024 * 1024;
const maxRecipients = 100;

/** Takes a side's mail for any address, with any login or none, and passes none of it on. */
export function receiveMail(socket: Socket, side: SideState, authority: Authority, secure: boolean): void {
  const smtp = new SMTPServer({
    secure,
    name: "trialrun",
    logger: false,
    authOptional: true,
    allowInsecureAuth: true,
    authMethods: ["PLAIN", "LOGIN", "XOAUTH2"],
    disableReverseLookup: true,
    SNICallback: (name, done) => void authority.contextFor(name).then((context) => done(null, context), done),
    onAuth: ({ username }, _session, done) => done(null, { user: username || "user" }),
    onData: (stream, session, done) => {
      readStart(stream, readBytes)
        .then((message) => keep(side, message, session))
        .then(() => done(), done);
    },
  });
  // A client that hangs up, or that refuses the certificate, says so in its own log.
  smtp.on("error", () => {});
  smtp.server.emit("connection", socket);
}

async function keep(side: SideState, message: Buffer, { envelope }: SMTPServerSession): Promise<void> {
  const { subject = "", text = "", html = "" } = await PostalMime.parse(message);
  const to = envelope.rcptTo.slice(0, maxRecipients).map(({ address }) => truncate(address, 300));
  const body = readMailBody(text, html);
  side.keepMail({ to, subject: truncate(subject, 1000), ...body });
  side.record({
    from: "server",
    host: mailHost,
    request: `MAIL /${to.join(",")}`,
    outcome: "mailed",
    detail: `${subject}\n${body.text}`,
    decoys: decoysIn([...to, subject, text, html].join("\n"), side.decoys),
  });
}
