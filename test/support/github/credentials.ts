export function basicPassword(authorization: string): string | undefined {
  const encoded = /^basic (.+)$/i.exec(authorization)?.[1] ?? "";
  return /:(.*)/.exec(Buffer.from(encoded, "base64").toString())?.[1];
}

export function apiToken(authorization: string): string | undefined {
  return /^(?:bearer|token) (.+)$/i.exec(authorization)?.[1] ?? basicPassword(authorization);
}
