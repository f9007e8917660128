import { createHash, X509Certificate } from "node:crypto";

export const javaTrustFile = "ca.jks";
export const javaTrustPassword = "changeit";

const int32 = (value: number) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
const shortText = (text: string) => Buffer.concat([Buffer.from([0, text.length]), Buffer.from(text)]);

/** Java trusts no PEM file. This is a JKS key store of one certificate, which every version reads. */
export function javaTrustStore(certificatePem: string): Buffer {
  const { raw } = new X509Certificate(certificatePem);
  const [magic, version, count, trustedCertificate] = [0xfeedfeed, 2, 1, 2];
  const createdAt = Buffer.alloc(8);
  const store = Buffer.concat([
    ...[magic, version, count, trustedCertificate].map(int32),
    ...[shortText("trialrun"), createdAt, shortText("X.509"), int32(raw.length), raw],
  ]);
  // The format fixes this phrase.
  const salted = [Buffer.from(javaTrustPassword, "utf16le").swap16(), Buffer.from("Mighty Aphrodite"), store];
  return Buffer.concat([store, createHash("sha1").update(Buffer.concat(salted)).digest()]);
}
