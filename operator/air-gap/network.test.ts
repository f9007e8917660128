import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { getGlobalDispatcher, setGlobalDispatcher } from "undici";
import { expect, onTestFinished, test } from "vitest";
import { Redactor } from "../../lib/redact.ts";
import { createAuthority } from "../../runner/gateway/authority.ts";
import { temporaryFolder } from "../../test/support/project.ts";
import { someSettings } from "../test-support.ts";
import { checkCertificates, openNetwork } from "./network.ts";

async function open(login: Record<string, string> = { username: "trialrun", password: "short" }) {
  const loginsDir = await temporaryFolder();
  await mkdir(join(loginsDir, "proxy"));
  for (const [key, value] of Object.entries(login)) await writeFile(join(loginsDir, "proxy", key), `${value}\n`);
  const usual = getGlobalDispatcher();
  onTestFinished(() => setGlobalDispatcher(usual));
  const proxy = {
    url: "http://proxy.example",
    secret: "proxy",
    noProxy: ["near.example"],
    refusesPrivateAddresses: false,
  };
  const redactor = new Redactor();
  const settings = someSettings({ proxy, operator: { ...someSettings().operator, loginsDir } });
  return { proxying: await openNetwork(settings, redactor), redactor };
}

test("Services, pods and listed hosts are never reached through the proxy", async () => {
  const { proxying } = await open();
  const direct = [
    "llm",
    "llm.models.svc",
    "llm.models.svc.cluster.local.",
    "10.244.0.9",
    "[fd00::9]",
    "a.near.example",
  ];
  const others = ["far.example", "svc.far.example", "a.svc.far.example"];
  expect([...direct, ...others].filter((host) => proxying?.serverFor(new URL(`http://${host}`)))).toEqual(others);
});

test("the proxy's login is redacted, however short its password", async () => {
  const { proxying, redactor } = await open();
  const authorization = proxying?.serverFor(new URL("https://far.example"))?.authorization ?? "";
  expect(atob(authorization.slice("Basic ".length))).toBe("trialrun:short");
  expect(redactor.redact(authorization)).toContain("[redacted]");
});

test("a Secret without a password stops the start, and is named", async () => {
  await expect(open({ username: "trialrun" })).rejects.toThrow(
    "The Secret proxy, of the Helm value proxy.secret, needs",
  );
});

test("a private CA that Node would skip stops the start", async () => {
  const { certificatePem } = await createAuthority();
  const file = join(await temporaryFolder(), "ca.crt");
  const check = (text: string) => writeFile(file, text).then(() => checkCertificates(file));
  await check(`# Two of them\n${certificatePem}${certificatePem}`);
  await expect(check("a key, by mistake")).rejects.toThrow("holds no certificate");
  await expect(check(certificatePem + certificatePem.slice(0, 200))).rejects.toThrow("damaged at certificate 2");
});
