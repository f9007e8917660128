import { EncryptJWT, errors, jwtDecrypt } from "jose";
import { z } from "zod";
import type { Signer } from "../signer.ts";
import type { SignOnSettings } from "./settings.ts";
import { namedGroups } from "./viewer.ts";

/** Content that a browser carries for us, and can neither read nor change. Nothing is stored. */
export interface Seal<Content> {
  close(content: Content, expiresAt: number): Promise<string>;
  /** Nothing for a text that is forged, has expired, or is of another kind. */
  open(text: string | null | undefined): Promise<Content | undefined>;
}

export type Seals = ReturnType<typeof sealsFor>;

export function sealsFor(signer: Signer, settings: SignOnSettings) {
  const named = namedGroups(settings);
  const { issuer, clientId, groupsClaim, sessionLength } = settings;
  // With any of these changed, what was sealed before would mean something else.
  const terms = JSON.stringify([issuer, clientId, groupsClaim, sessionLength, named]);
  const seal = <Content>(kind: string, schema: z.ZodType<Content>) =>
    sealWith(signer.signOnKey(`${kind}/${terms}`), schema);

  const text = z.string();
  const viewer = z.object({ subject: text, name: text, groups: asBits(named), expiresAt: z.number() });
  const errand = { browser: text, next: text };
  return {
    session: seal("session", viewer),
    /** OAuth's `state`, on its way through the provider. */
    state: seal("state", z.object({ ...errand, nonce: text, verifier: text })),
    /** On its way from the evidence host to a preview's. */
    ticket: seal("ticket", z.object({ ...errand, origin: text, viewer })),
    /** What a preview's host gives for a ticket. */
    pass: seal("pass", z.object({ origin: text, viewer })),
  };
}

/** A bit for each group, so that hundreds fit in a cookie. */
const asBits = (named: string[]) =>
  z.codec(z.string(), z.array(z.string()), {
    encode: (groups) => groups.reduce((bits, group) => bits | (1n << BigInt(named.indexOf(group))), 0n).toString(16),
    decode: (hex) => named.filter((_, index) => (BigInt(`0x${hex}`) >> BigInt(index)) & 1n),
  });

function sealWith<Content>(key: Uint8Array, schema: z.ZodType<Content>): Seal<Content> {
  return {
    close: (content, expiresAt) =>
      new EncryptJWT({ content: schema.encode(content) })
        .setProtectedHeader({ alg: "dir", enc: "A256GCM" })
        .setExpirationTime(new Date(expiresAt))
        .encrypt(key),
    async open(text) {
      if (!text) return undefined;
      try {
        const only = { keyManagementAlgorithms: ["dir"], contentEncryptionAlgorithms: ["A256GCM"] };
        return schema.safeParse((await jwtDecrypt(text, key, only)).payload.content).data;
      } catch (error) {
        if (error instanceof errors.JOSEError) return undefined;
        throw error;
      }
    },
  };
}
