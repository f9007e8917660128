import { decoysIn } from "../side/decoys.ts";
import type { OutboundRequest } from "./protocol.ts";

const credentialName = /auth|key|token|secret|pass|signature|app_?id/i;

/** The decoys that a call gives away. One that only proves who is calling is where a secret belongs. */
export function carriedDecoys({ url, headers, body }: OutboundRequest, names: string[]): string[] {
  const exposed = [...headers, ...url.searchParams].filter(([name]) => !credentialName.test(name));
  const content = body.toString().replace(/client_?secret\W{1,4}\w+/gi, "");
  return decoysIn([url.host, url.pathname, ...exposed.flat(), content].join(" & "), names);
}
