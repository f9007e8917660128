import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { host } from "../../runner/gateway/test-support.ts";
import { downloadEnv, trustVariables } from "../../runner/side/environment.ts";
import { registries, startMirroredGateway } from "../support/mirrored-gateway.ts";
import { goModule, greeting, lockedProject } from "../support/package-mirror.ts";
import { temporaryFolder } from "../support/project.ts";

test.for([
  ["npm", lockedProject("https://npm.public.example/"), "npm ci && cat node_modules/greeting/index.js"],
  ["npm without a lockfile", { "package.json": "{}" }, "npm install greeting && cat node_modules/greeting/index.js"],
  ["npm with another's lockfile", lockedProject("https://other.example/"), "npm ci && cat node_modules/*/index.js"],
  ["pip", {}, "python3 -m pip install --target lib greeting && cat lib/greeting.py"],
  ["go", {}, `go mod download ${goModule}@v1.0.0 && cat go/pkg/mod/${goModule}@v1.0.0/greeting.go`],
] as const)("%s, set to a public registry, installs from the mirror alone", async ([, files, command]) => {
  const { client, ca, port, mirrorHost } = await startMirroredGateway();
  const dir = await temporaryFolder();
  for (const [name, text] of Object.entries({ ...files, "ca.pem": ca })) await writeFile(join(dir, name), text);
  const env = {
    ...downloadEnv(registries, `http://${host}:${port}`),
    ...Object.fromEntries(trustVariables.map((name) => [name, join(dir, "ca.pem")])),
    ...{ npm_config_registry: registries[0]?.url, npm_config_audit: "false", npm_config_update_notifier: "false" },
    ...{ PATH: process.env.PATH, HOME: dir, NO_PROXY: "", no_proxy: "", PIP_DISABLE_PIP_VERSION_CHECK: "1" },
    ...{ GOSUMDB: "off", GOFLAGS: "-modcacherw", GOTOOLCHAIN: "local" },
  };
  expect((await execa(command, { shell: true, cwd: dir, env, extendEnv: false })).stdout).toContain(greeting);
  expect(new Set((await client.readCalls()).map((call) => `${call.outcome} ${call.host}`))).toEqual(
    new Set([`downloaded ${mirrorHost}`]),
  );
});
