import { expect, test } from "vitest";
import { parseAllDocuments } from "yaml";
import { mirroredName } from "../../operator/air-gap/image-mirror.ts";
import { settingsSchema } from "../../operator/settings.ts";
import { helm } from "./harness/clients.ts";
import { chartDir } from "./support/installation.ts";

async function render(values: string) {
  const text = await helm(["template", "ci", chartDir, "--set", values]);
  const objects = parseAllDocuments(text).map((document) => document.toJS());
  const settings = settingsSchema.parse(
    JSON.parse(objects.find((one) => one?.data?.["settings.json"]).data["settings.json"]),
  );
  const images = [...text.matchAll(/^\s*(?:- )?image: "?([^"\s]+)/gm)].map(([, image]) => image);
  return { settings, images, pod: objects.find((one) => one?.kind === "Deployment").spec.template.spec };
}

test.for([
  "trialrun:1",
  "acme/trialrun:1",
  "index.docker.io/trialrun:1",
  `other.example:5000/tools/trialrun@sha256:${"a".repeat(64)}`,
  "localhost/trialrun:1",
  "listed.example/trialrun:1",
  "mirror.example/trialrun:1",
])("every pod of the chart finds %s where the operator would", async (reference) => {
  const { settings, images } = await render(
    `image.reference=${reference},mirrors.images=mirror.example/all,registries.images[0].host=listed.example`,
  );
  expect(new Set([settings.operator.image, ...images])).toEqual(new Set([mirroredName(settings, reference)]));
});

test.for([
  ["configMap", { configMap: { name: "roots", items: [{ key: "all.pem", path: "ca.crt" }] } }],
  ["secret", { secret: { secretName: "roots", items: [{ key: "all.pem", path: "ca.crt" }] } }],
] as const)("a private CA in a %s is where Node looks for it", async ([kind, source]) => {
  const { pod } = await render(`privateCA.${kind}=roots,privateCA.key=all.pem`);
  const [{ env, volumeMounts }] = pod.containers;
  const { mountPath } = volumeMounts.find(({ name }) => name === "private-ca");
  expect(pod.volumes).toContainEqual({ name: "private-ca", ...source });
  expect(env).toContainEqual({ name: "NODE_EXTRA_CA_CERTS", value: `${mountPath}/ca.crt` });
});

test.for([
  ["proxy.url=http://user:password@proxy.example", "url"],
  ["proxy.secret=login", "needs proxy.url"],
  ["mirrors.images=https://mirror.example", "images"],
  ["mirrors.images=mirror/all", "images"],
  ["mirrors.packages=https://user:password@mirror.example", "packages"],
  ["privateCA.configMap=a,privateCA.secret=b", "not both"],
])("the values %s are refused", async ([values = "", complaint]) => {
  await expect(render(values)).rejects.toThrow(new RegExp(`Error: .*${complaint}`, "s"));
});
