import { isIPv6 } from "node:net";
import dnsPacket, { type Answer, type Packet } from "dns-packet";
import { decoysIn } from "../side/decoys.ts";
import { otlpHost } from "./protocol.ts";
import type { SideState } from "./side-state.ts";

/** A service's name is the side's own copy. Every other name is the gateway. No query goes any further. */
export function answerDns(message: Buffer, side: SideState, gatewayAddress: string): Buffer | undefined {
  const query = decode(message);
  const question = query?.questions?.[0];
  if (query?.type !== "query" || !question) return undefined;

  const name = question.name.toLowerCase();
  const own = name === "localhost" || name.endsWith(".localhost") ? "127.0.0.1" : side.addresses.get(name);
  const address = own ?? gatewayAddress;
  const type = isIPv6(address) ? "AAAA" : "A";
  const answers: Answer[] = question.type === type ? [{ type, name: question.name, ttl: 0, data: address }] : [];
  // Resolvers ask for both address families at once: one record is enough.
  const isTwinQuery = answers.length === 0 && ["A", "AAAA"].includes(question.type);
  // A resolver may try its search domains after the name.
  const isOtlp = `${name}.`.startsWith(`${otlpHost}.`);
  if (!own && !isTwinQuery && !isOtlp)
    side.record({ from: "server", host: name, request: "", outcome: "looked-up", decoys: decoysIn(name, side.decoys) });

  const flags = dnsPacket.AUTHORITATIVE_ANSWER | dnsPacket.RECURSION_DESIRED | dnsPacket.RECURSION_AVAILABLE;
  return dnsPacket.encode({ type: "response", id: query.id, flags, questions: [question], answers });
}

function decode(message: Buffer): Packet | undefined {
  try {
    return dnsPacket.decode(message);
  } catch {
    return undefined;
  }
}
