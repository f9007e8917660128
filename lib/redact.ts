const shortestSecret = 8;
/** Truncating a text can cut a secret in two, so this many characters of its start or end are redacted too. */
const tellingLength = 16;
export const redactionMark = "[redacted]";

/** Credentials that their issuers made easy to recognise. */
const knownFormats = new RegExp(
  [
    /\bgh[pousr]_[\w.-]{30,1000}/,
    /\bgithub_pat_\w{30,255}/,
    /\bglpat-[\w-]{20,255}/,
    /\bnpm_[A-Za-z0-9]{36}\b/,
    /\bsk-(?=[\w-]{0,60}[A-Z])[\w-]{32,255}/,
    /\b[sr]k_live_\w{16,255}/,
    /\bxox[abprs]-[\w-]{20,255}/,
    /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:[\w\s+/=]|\\[nr]){0,10000}/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);
const secretName = /TOKEN|SECRET|PASSW(OR)?D|CREDENTIAL|API_?KEY|WEBHOOK|_KEY$|_AUTH$/i;
const placeName = /_(FILE|PATH|DIR|SOCK)$/i;

/** Knows the secrets that a process has loaded, and scrubs them wherever text leaves it. */
export class Redactor {
  #forms: string[] = [];

  add(secret: string): void {
    if (secret.length < shortestSecret) return;
    const bytes = Buffer.from(secret);
    const forms = [
      secret,
      bytes.toString("latin1"),
      encodeURIComponent(secret),
      JSON.stringify(secret).slice(1, -1),
      bytes.toString("hex"),
      ...base64Cores(bytes),
    ];
    this.#forms = [...new Set([...this.#forms, ...forms])];
  }

  /** Takes what looks like a credential. A plain word, such as a password of "postgres", would garble a report. */
  addFromEnvironment(env: NodeJS.ProcessEnv): void {
    for (const [name, value = ""] of Object.entries(env)) {
      const password = /^\w+:\/\/[^/:@]*:([^/@]+)@/.exec(value)?.[1];
      const named = secretName.test(name) && !placeName.test(name) ? value : "";
      // Of a secret URL, only the end is secret: its start is in every other link to that host.
      const secret = password ?? named.replace(/^https?:\/\/.*[/=]/, "");
      if (!/^([a-z_.]{0,15}|\d{0,15}|https?:.*)$/.test(secret)) this.add(secret);
    }
  }

  redact(text: string): string {
    return this.find(text).reduce((result, secret) => result.replaceAll(secret, redactionMark), text);
  }

  /** A copy of plain data with every string redacted. */
  redactValue<T>(value: T): T {
    return JSON.parse(JSON.stringify(value), (_, item) => (typeof item === "string" ? this.redact(item) : item));
  }

  /** The secrets in a text, as they are spelt there, longest first. */
  find(text: string): string[] {
    const found = [...this.#forms.flatMap((form) => piecesOf(form, text)), ...(text.match(knownFormats) ?? [])];
    return [...new Set(found)].sort((a, b) => b.length - a.length);
  }
}

function piecesOf(form: string, text: string): string[] {
  const pieces = new Set<string>();
  const length = Math.min(form.length, tellingLength);
  const [start, end] = [form.slice(0, length), form.slice(-length)];
  for (let at = text.indexOf(start); at >= 0; at = text.indexOf(start, at + length)) {
    let size = length;
    while (size < form.length && text[at + size] === form[size]) size += 1;
    pieces.add(form.slice(0, size));
  }
  for (let at = text.indexOf(end); at >= 0; at = text.indexOf(end, at + length)) {
    let size = length;
    while (size < form.length && text[at + length - size - 1] === form.at(-size - 1)) size += 1;
    pieces.add(form.slice(-size));
  }
  return [...pieces];
}

/** Inside a longer text, such as `user:secret`, base64 spells the secret in one of three ways. */
function base64Cores(secret: Buffer): string[] {
  return [0, 1, 2].map((offset) => {
    const encoded = Buffer.concat([Buffer.alloc(offset), secret]).toString("base64");
    return encoded.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + secret.length) * 4) / 3));
  });
}
