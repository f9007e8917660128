const shortestSecret = 8;

/** Knows the secrets that a process has loaded, and scrubs them wherever text leaves it. */
export class Redactor {
  #forms: string[] = [];

  add(secret: string): void {
    if (secret.length < shortestSecret) return;
    const bytes = Buffer.from(secret);
    const forms = [
      secret,
      encodeURIComponent(secret),
      JSON.stringify(secret).slice(1, -1),
      bytes.toString("hex"),
      ...base64Cores(bytes),
    ];
    this.#forms = [...new Set([...this.#forms, ...forms])].sort((a, b) => b.length - a.length);
  }

  redact(text: string): string {
    return this.#forms.reduce((result, form) => result.replaceAll(form, "[redacted]"), text);
  }
}

/** Inside a longer text, such as `user:secret`, base64 spells the secret in one of three ways. */
function base64Cores(secret: Buffer): string[] {
  return [0, 1, 2].map((offset) => {
    const encoded = Buffer.concat([Buffer.alloc(offset), secret]).toString("base64");
    return encoded.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + secret.length) * 4) / 3));
  });
}
