import { expect, test } from "vitest";
import { parse } from "yaml";
import { settingsSchema } from "../../operator/settings.ts";
import { helm } from "./harness/clients.ts";
import { chartDir } from "./support/installation.ts";

const render = (...args: string[]) => helm(["template", "ci", chartDir, "-n", "tools", ...args]);

test("the default values give valid settings, under which only the release's namespace may start runs", async () => {
  const configMap = parse(await render("--show-only=templates/configmap.yaml"));
  expect(settingsSchema.parse(JSON.parse(configMap.data["settings.json"]))).toMatchObject({
    github: { apiUrl: "https://api.github.com" },
    policy: { access: [{ namespaces: ["tools"], repositories: ["https://github.com/*/*"] }] },
  });
});

test("a model and telemetry reach the settings, and their Secrets only the operator's files", async () => {
  const values = [
    "--set=model.name=small,model.keySecret.name=llm,telemetry.url=http://jaeger.example,telemetry.secret=traces",
    '--set-json=telemetry.services=[{"repositories":["**"],"names":["web"]}]',
  ];
  const configMap = parse(await render(...values, "--show-only=templates/configmap.yaml"));
  expect(settingsSchema.parse(JSON.parse(configMap.data["settings.json"]))).toMatchObject({
    model: { name: "small", keyFile: "/etc/trialrun/model/key", maxTokens: 1_000_000 },
    telemetry: { secret: "traces", services: [{ names: ["web"] }] },
  });
  const { volumes } = parse(await render(...values, "--show-only=templates/deployment.yaml")).spec.template.spec;
  expect(JSON.stringify(volumes)).toContain('"llm"');
  expect(JSON.stringify(volumes)).toContain('"traces"');
});

const signOn = "signOn.issuer=https://id.example,signOn.clientId=trialrun,evidence.publicUrl=https://runs.example";

test("sign-on reaches the settings, and its Secret only the operator's files", async () => {
  const access = [{ groups: ["shop"], repositories: ["**"] }];
  const values = [
    `--set=${signOn},signOn.clientSecret.name=oidc`,
    `--set-json=signOn.access=${JSON.stringify(access)}`,
  ];
  const configMap = parse(await render(...values, "--show-only=templates/configmap.yaml"));
  expect(settingsSchema.parse(JSON.parse(configMap.data["settings.json"])).signOn).toMatchObject({
    clientSecretFile: "/etc/trialrun/sign-on/client-secret",
    sessionLength: "8h",
    access,
  });
  const { volumes } = parse(await render(...values, "--show-only=templates/deployment.yaml")).spec.template.spec;
  expect(volumes).toContainEqual({
    name: "sign-on",
    secret: { secretName: "oidc", items: [{ key: "client-secret", path: "client-secret" }] },
  });
});

test.for([
  [`${signOn},evidence.publicUrl=`, "needs evidence.publicUrl"],
  [`${signOn},signOn.clientId=`, "needs signOn.clientId"],
  [`${signOn},previews.public=true`, "not both"],
  ["signOn.auditors={security}", "needs signOn.issuer"],
])("sign-on is refused with %s", async ([values = "", complaint]) => {
  await expect(render("--set", values)).rejects.toThrow(complaint);
});

test.for([
  ["policy.maxSides=1", "maxSides"],
  ["model.baseUrl=https://user:key@llm.example", "baseUrl"],
  ["policy.acess=x", "acess"],
  ["sandbox.resources.service.memory=1G", "memory"],
])("the value %s is refused", async ([value = "", complaint]) => {
  await expect(render("--set", value)).rejects.toThrow(new RegExp(`specifications of the schema.*${complaint}`, "s"));
});

test.for([
  ["github.app.id=12345678", "needs both"],
  ["github.app.id=1,github.app.keySecret.name=a,github.tokenSecret.name=b", "not both"],
  ["webhooks.ingress.host=hooks.example", "needs webhooks.secret.name"],
  ["model.keySecret.name=llm", "needs model.name"],
  ["telemetry.url=http://jaeger.example", "needs both url and services"],
])("the values %s do not go together", async ([values = "", complaint]) => {
  await expect(render("--set", values)).rejects.toThrow(complaint);
});

test.for([
  ["--kube-version=1.29.9", false, undefined],
  ["--kube-version=1.30.0-eks-1", true, undefined],
  ["--api-versions=admissionregistration.k8s.io/v1beta1/MutatingAdmissionPolicy", true, "v1beta1"],
  ["--api-versions=admissionregistration.k8s.io/v1/MutatingAdmissionPolicy", true, "v1"],
  ["--api-versions=admissionregistration.k8s.io/v1/MutatingAdmissionPolicy --set=admissionPolicy.enabled=false", false],
] as const)("with %s, the admission policies are those that the cluster serves", async ([flags, validates, stamp]) => {
  const all = await render("--kube-version=1.34.0", ...flags.split(" "));
  expect(all.includes("kind: ValidatingAdmissionPolicy\n")).toBe(validates);
  expect(/(\w+)\nkind: MutatingAdmissionPolicy\n/.exec(all)?.[1]).toBe(stamp);
  expect(all).toContain(`"trustsStamp": ${stamp !== undefined}`);
});
