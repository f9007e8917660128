import { X509Certificate } from "node:crypto";
import { readFile } from "node:fs/promises";
import { addressOf, isPublic } from "../../lib/addresses.ts";
import { bypasses, type Proxying } from "../../lib/proxy.ts";
import { proxyAllRequests } from "../../lib/proxy-router.ts";
import type { Redactor } from "../../lib/redact.ts";
import { basicLogin } from "../../lib/token.ts";
import { readLoginKey } from "../kube/secrets.ts";
import type { Settings } from "../settings.ts";

/** Sets up the operator's way out, before it makes any call. Gives what clients with pools of their own need. */
export async function openNetwork(settings: Settings, redactor: Redactor): Promise<Proxying | undefined> {
  const { NODE_EXTRA_CA_CERTS: certificates } = process.env;
  if (certificates) await checkCertificates(certificates);
  if (!settings.proxy?.url) return undefined;
  const { url, secret, noProxy, refusesPrivateAddresses } = settings.proxy;
  const authorization = secret ? await readLogin(settings.operator.loginsDir, secret, redactor) : undefined;
  const server = { origin: new URL(url).origin, authorization };
  const proxying = {
    serverFor: (target: URL) => (isInCluster(target) || bypasses(noProxy, target) ? undefined : server),
    refusesPrivateAddresses,
  };
  proxyAllRequests(proxying);
  return proxying;
}

/** The ranges of pods and Services are not known here, so every private address counts. */
function isInCluster(url: URL): boolean {
  const address = addressOf(url);
  return address ? !isPublic(address) : /^[^.]+$|\.(svc|cluster\.local)\.?$/.test(url.hostname);
}

async function readLogin(loginsDir: string, secret: string, redactor: Redactor): Promise<string> {
  const read = (key: string) => readLoginKey(loginsDir, secret, key);
  const [username, password] = await Promise.all([read("username"), read("password")]);
  if (!username || !password)
    throw new Error(`The Secret ${secret}, of the Helm value proxy.secret, needs the keys username and password.`);
  // The pair too, since a password may be too short for the redactor.
  for (const text of [password, `${username}:${password}`]) redactor.add(text);
  return basicLogin(username, password);
}

/** Node adds the file to its roots by itself. Over a bad one it only warns, and then each connection fails. */
export async function checkCertificates(file: string): Promise<void> {
  const blocks = (await readFile(file, "utf8")).match(/-----BEGIN CERTIFICATE-----[^-]*(-----END CERTIFICATE-----)?/g);
  const unusable = (why: string) => new Error(`The file of the Helm value privateCA ${why}. Check privateCA.key.`);
  if (!blocks) throw unusable("holds no certificate in PEM");
  for (const [index, block] of blocks.entries()) {
    try {
      new X509Certificate(block);
    } catch {
      throw unusable(`is damaged at certificate ${index + 1}`);
    }
  }
}
