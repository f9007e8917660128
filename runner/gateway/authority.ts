import "reflect-metadata";
import { generateKeyPairSync, randomBytes } from "node:crypto";
import { isIP } from "node:net";
import { createSecureContext, type SecureContext } from "node:tls";
import * as x509 from "@peculiar/x509";

const algorithm = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const day = 86_400_000;
const keptContexts = 1000;

/** A certificate authority for one run. Its key never leaves this process. */
export interface Authority {
  certificatePem: string;
  contextFor(host: string): Promise<SecureContext>;
}

export async function createAuthority(): Promise<Authority> {
  const keys = await crypto.subtle.generateKey(algorithm, false, ["sign", "verify"]);
  const validity = { notBefore: new Date(Date.now() - day), notAfter: new Date(Date.now() + 30 * day) };
  const serialNumber = () => `01${randomBytes(15).toString("hex")}`;
  // Strict verifiers, such as Python's since 3.13, want the key usage and both key identifiers.
  const root = await x509.X509CertificateGenerator.createSelfSigned({
    ...validity,
    keys,
    serialNumber: serialNumber(),
    name: "CN=Trialrun sandbox",
    signingAlgorithm: algorithm,
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign | x509.KeyUsageFlags.cRLSign, true),
      await x509.SubjectKeyIdentifierExtension.create(keys.publicKey),
    ],
  });
  const leafKeys = generateKeyPairSync("ec", { namedCurve: algorithm.namedCurve });

  async function issue(host: string): Promise<SecureContext> {
    const leaf = await x509.X509CertificateGenerator.create({
      ...validity,
      serialNumber: serialNumber(),
      subject: "CN=Trialrun mock",
      issuer: root.subject,
      publicKey: new Uint8Array(leafKeys.publicKey.export({ type: "spki", format: "der" })),
      signingKey: keys.privateKey,
      signingAlgorithm: algorithm,
      extensions: [
        new x509.SubjectAlternativeNameExtension([{ type: isIP(host) ? "ip" : "dns", value: host }]),
        new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
        new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
        await x509.AuthorityKeyIdentifierExtension.create(keys.publicKey),
      ],
    });
    return createSecureContext({
      key: leafKeys.privateKey.export({ type: "pkcs8", format: "pem" }),
      cert: leaf.toString("pem"),
    });
  }

  const contexts = new Map<string, Promise<SecureContext>>();
  return {
    certificatePem: `${root.toString("pem")}\n`,
    contextFor(host) {
      if (contexts.size >= keptContexts) contexts.clear();
      const context = contexts.get(host) ?? issue(host);
      contexts.set(host, context);
      return context;
    },
  };
}
