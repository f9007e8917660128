import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { parse } from "yaml";
import { merge } from "../../crds/config-file.ts";
import { rerunAnnotation } from "../../crds/pull-request-run.ts";
import { builderPrefix } from "../../crds/run-api.ts";
import { changedByAnnotation } from "../../operator/audit/changed-by.ts";
import type { KubeClient } from "../../operator/kube/client.ts";
import { collectionPath, objectPath } from "../../operator/kube/paths.ts";
import { buildNamespace } from "../../operator/manifests/build-namespace.ts";
import { gatewayPod } from "../../operator/manifests/gateway-pod.ts";
import { limitRange } from "../../operator/manifests/limit-range.ts";
import { sandboxNamespace } from "../../operator/manifests/namespace.ts";
import { sandboxPolicies } from "../../operator/manifests/network-policies.ts";
import { resourceQuota } from "../../operator/manifests/resource-quota.ts";
import { operatorRoleBinding } from "../../operator/manifests/role-binding.ts";
import { runnerPod } from "../../operator/manifests/runner-pod.ts";
import { labelKeys, namespaceName, type Sandbox } from "../../operator/manifests/sandbox.ts";
import { sandboxServiceAccount } from "../../operator/manifests/service-account.ts";
import { sidePods } from "../../operator/manifests/side-pod.ts";
import { tokenSecret } from "../../operator/manifests/token-secret.ts";
import { type Settings, settingsSchema } from "../../operator/settings.ts";
import { someRun, someSideRequest } from "../../operator/test-support.ts";
import { newRun } from "../../operator/watcher/owned-run.ts";
import { apply, helm, kubectl } from "./harness/clients.ts";
import {
  chartDir,
  type Installation,
  install,
  operatorNamespace,
  release,
  teamNamespace,
} from "./support/installation.ts";
import { inOperator } from "./support/operator.ts";
import { getJson, Run, runManifest } from "./support/runs.ts";
import { answerTo, connectAs, dryRun } from "./support/service-account.ts";

const repository = "https://git.example/acme/store";
const testLabel = "test.trialrun.dev/permissions";

let installation: Installation;
let admin: KubeClient;
let operator: KubeClient;
let settings: Settings;

const eventually = <T>(check: () => Promise<T>) => vi.waitFor(check, { timeout: 120_000, interval: 300 });
const settingsIn = (configMap) => settingsSchema.parse(JSON.parse(configMap.data["settings.json"]));

const tryCreate = (client: KubeClient, manifest, changes = {}) => {
  const object = merge(manifest, changes) as typeof manifest;
  return answerTo(client.ensure(dryRun(collectionPath(object.kind, object.metadata.namespace)), object));
};
const tryDelete = (client: KubeClient, { kind, metadata }) =>
  answerTo(client.remove(dryRun(objectPath(kind, metadata))));
const tryPatch = (client: KubeClient, { kind, metadata }, patch: object) =>
  answerTo(client.mergePatch(dryRun(objectPath(kind, metadata)), patch));

/** For real. A new binding or service account takes a moment to be noticed. */
async function create(client: KubeClient, ...manifests) {
  for (const manifest of manifests) {
    const marked = merge(manifest, { metadata: { labels: { [testLabel]: "true" } } }) as object;
    await eventually(() => client.ensure(collectionPath(manifest.kind, manifest.metadata.namespace), marked));
  }
}

function newSandbox(changes: Partial<Sandbox> = {}): Sandbox {
  const run = someRun();
  const [uid, name] = [randomUUID(), "a.name-that-is-too-long-for-a-namespace"];
  return {
    namespace: namespaceName({ ...run, metadata: { ...run.metadata, uid, name } }, 12),
    run: { uid, key: `${teamNamespace}/${name}` },
    settings,
    allowsRoot: false,
    operatorAddress: "10.96.0.7",
    ...changes,
  };
}

const lockdown = (sandbox: Sandbox) => [
  sandboxNamespace(sandbox),
  operatorRoleBinding(sandbox),
  ...sandboxPolicies(sandbox),
  resourceQuota(sandbox),
  limitRange(sandbox),
  sandboxServiceAccount(sandbox),
];

function sidePod(sandbox: Sandbox, name: string, service = {}) {
  const [pod] = sidePods(sandbox, { name, instance: "abc123", request: someSideRequest(service) }, "10.0.0.1").values();
  return pod;
}

const admitted = (client: KubeClient, manifest) =>
  eventually(async () => expect(await tryCreate(client, manifest)).toBe("allowed"));

beforeAll(async () => {
  installation = await install();
  settings = settingsIn(await getJson("-n", operatorNamespace, `configmap/${release}`));
  admin = await connectAs();
  operator = await connectAs({ namespace: operatorNamespace, name: release });
});

afterAll(async () => {
  await kubectl(["delete", "namespaces,clusterroles,clusterrolebindings", "-l", testLabel, "--wait=false"]);
  await Promise.all([admin.close(), operator.close(), installation.close()]);
});

describe("the audit log", () => {
  const audit = (...args: string[]) => inOperator("node", "/app/dist/operator/audit/main.js", ...args);

  test("names who made and changed a run, whatever they claim, and verifies", async () => {
    const name = `audited-${randomUUID().slice(0, 8)}`;
    const as = (user: string) => [`--as=${user}`, "--as-group=system:masters"];
    // Policy refuses the repository, so each attempt ends at once.
    const manifest = merge(runManifest(name, { repository, pullRequest: 1 }), {
      metadata: { annotations: { [changedByAnnotation]: "somebody-else" } },
    });
    await eventually(() => kubectl(["create", "-f", "-", ...as("ada")], { input: JSON.stringify(manifest) }));
    const run = Run.named(name);
    await run.finished();
    await run.kubectl("annotate", `${rerunAnnotation}=1`, ...as("grace"));
    await run.waitFor("jsonpath={.status.attempt}=2");
    await run.kubectl("delete");

    const actor = (user: string, manager: string) =>
      settings.audit?.trustsStamp ? { via: "kubernetes", name: user } : { via: "field-manager", name: manager };
    await eventually(async () => {
      const lines = (await audit("read", "--since=1h")).split("\n").filter((line) => line.includes(name));
      expect(lines.map((line) => JSON.parse(line))).toMatchObject([
        { action: "started", attempt: 1, actor: actor("ada", "kubectl-create") },
        { action: "started", attempt: 2, actor: actor("grace", "kubectl-annotate") },
        { action: "changed", details: { what: "run", change: "deleted" } },
      ]);
    });
    expect(await audit("verify")).toContain("The chain is whole");
  });
});

// It needs the API of MutatingAdmissionPolicy, which the harness's node serves.
test("the stamp of who changed a resource cannot be set, changed or removed", async ({ skip }) => {
  skip(installation.cluster.kind === "kind" && !settings.audit?.trustsStamp);
  expect(settings.audit).toEqual({ trustsStamp: true });
  for (const [kind, spec, changes] of [
    ["PullRequestRun", { repository, pullRequest: 1 }, { keepFor: "1s" }],
    ["WatchedRepository", { repository }, { advisory: true }],
  ] as const) {
    const stampAfter = async (user: string, args: string[], input?: string) => {
      const as = [`--as=${user}`, "--as-group=system:masters", "-n", teamNamespace, "-o", "json"];
      return JSON.parse(await kubectl([...args, ...as], { input })).metadata.annotations?.[changedByAnnotation];
    };
    const patch = (user: string, body: object) =>
      stampAfter(user, ["patch", kind, "stamped", "--type=merge", "-p", JSON.stringify(body)]);
    const claim = (name: string | null) => ({ metadata: { annotations: { [changedByAnnotation]: name } } });
    onTestFinished(async () => void (await kubectl(["delete", kind, "stamped", "-n", teamNamespace])));

    const manifest = JSON.stringify({ ...runManifest("stamped", spec), kind });
    expect(await stampAfter("ada", ["create", "-f", "-"], manifest)).toBe("ada");
    expect(await patch("mallory", claim("grace"))).toBe("ada");
    expect(await patch("mallory", claim(null))).toBe("ada");
    expect(await patch("mallory", { metadata: { labels: { team: "store" } } })).toBe("ada");
    expect(await patch("mallory", { ...claim("grace"), spec: changes })).toBe("mallory");
    expect(await patch("grace", { metadata: { annotations: { [rerunAnnotation]: "1" } } })).toBe("grace");
  }
});

describe("the operator's service account", () => {
  const bystander = { apiVersion: "v1", kind: "Namespace", metadata: { name: `bystander-${randomUUID()}` } };
  let sandbox: Sandbox;

  beforeAll(async () => {
    // It would sweep away the sandboxes below, which no run has. The next install brings it back.
    await kubectl(["delete", "-n", operatorNamespace, `deployment/${release}`, "--cascade=foreground"]);
    sandbox = newSandbox();
    await create(admin, bystander);
    await create(operator, ...lockdown(sandbox));
    await eventually(async () => expect(await tryDelete(operator, bystander)).not.toBe("allowed"));
  });

  describe("RBAC", () => {
    test("it reads no Secret, and pods only in a sandbox", async () => {
      await create(operator, tokenSecret(sandbox, { runner: "a", gateway: "b" }));
      const pods = collectionPath("Pod", sandbox.namespace);
      expect(await answerTo(operator.get(pods))).toBe("allowed");
      for (const path of [
        collectionPath("Secret"),
        collectionPath("Secret", sandbox.namespace),
        objectPath("Secret", { namespace: operatorNamespace, name: "github" }),
        collectionPath("Pod"),
        collectionPath("Pod", bystander.metadata.name),
        ...["log", "exec", "attach", "portforward", "proxy"].map((part) => `${pods}/runner/${part}`),
      ]) {
        expect(await answerTo(operator.get(path)), path).toMatch(/cannot \w+ resource/);
      }
    });

    test("it makes no pod outside a sandbox, no token, and no change to a namespace or to its own confinement", async () => {
      const tokens = `${objectPath("ServiceAccount", { namespace: sandbox.namespace, name: "sandbox" })}/token`;
      const bindings = "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings";
      const attempts = [
        (client) => answerTo(client.ensure(dryRun(tokens), { spec: {} })),
        (client) => tryPatch(client, sandboxNamespace(sandbox), { metadata: { labels: { more: "labels" } } }),
        (client) => answerTo(client.remove(dryRun(`${bindings}/${release}-namespaces`))),
      ];
      for (const attempt of attempts) {
        expect(await attempt(admin)).toBe("allowed");
        expect(await attempt(operator)).toMatch(/cannot \w+ resource/);
      }
      const pod = runnerPod(sandbox, "10.0.0.1");
      await admitted(operator, pod);
      expect(await tryCreate(operator, pod, { metadata: { namespace: "default" } })).toMatch(/cannot create resource/);
    });
  });

  describe("namespaces", () => {
    test("it creates only those with a sandbox's name and labels", async () => {
      const namespace = sandboxNamespace(newSandbox());
      expect(await tryCreate(operator, namespace)).toBe("allowed");
      const without = (label: string) => ({ labels: { [label]: "" } });
      for (const metadata of [
        { name: "payments" },
        { name: "trialrun-system" },
        { name: `${namespace.metadata.name}-x` },
        without(labelKeys.runUid),
        without("app.kubernetes.io/managed-by"),
      ]) {
        expect(await tryCreate(operator, namespace, { metadata })).toContain("a sandbox's name and labels");
      }
    });

    test("it deletes only those, and neither the name nor the labels alone will do", async () => {
      const { metadata } = sandboxNamespace(newSandbox());
      const namesake = { ...bystander, metadata: { name: metadata.name } };
      const labelled = { ...bystander, metadata: { name: `copy-${randomUUID()}`, labels: metadata.labels } };
      await create(admin, namesake, labelled);
      expect(await tryDelete(operator, sandboxNamespace(sandbox))).toBe("allowed");
      for (const namespace of [bystander, namesake, labelled]) {
        expect(await tryDelete(operator, namespace)).toContain("a sandbox's name and labels");
      }
    });

    test("by default their Pod Security is restricted, at its latest version", async () => {
      const own = newSandbox();
      expect(await tryCreate(operator, sandboxNamespace(own, "restricted"))).toBe("allowed");
      const { "pod-security.kubernetes.io/enforce": _, ...labels } = sandboxNamespace(own).metadata.labels;
      const oldVersion = { metadata: { labels: { "pod-security.kubernetes.io/enforce-version": "v1.0" } } };
      for (const namespace of [
        sandboxNamespace(own, "baseline"),
        sandboxNamespace(own, "privileged"),
        buildNamespace(own)[0],
        { ...bystander, metadata: { name: own.namespace, labels } },
        merge(sandboxNamespace(own), oldVersion),
      ]) {
        expect(await tryCreate(operator, namespace)).toContain("Pod Security level");
      }
    });

    test("even with the rights that RBAC withholds, it lowers no level and makes no pod elsewhere", async () => {
      const metadata = { name: `wider-${randomUUID()}`, labels: { [testLabel]: "true" } };
      const apiVersion = "rbac.authorization.k8s.io/v1";
      const rules = [{ apiGroups: [""], resources: ["namespaces", "pods"], verbs: ["patch", "create"] }];
      const { subjects, roleRef } = operatorRoleBinding(sandbox);
      await apply(
        { apiVersion, kind: "ClusterRole", metadata, rules },
        { apiVersion, kind: "ClusterRoleBinding", metadata, subjects, roleRef: { ...roleRef, name: metadata.name } },
      );
      onTestFinished(async () => void (await kubectl(["delete", "clusterrolebinding", metadata.name])));
      const lower = { metadata: { labels: { "pod-security.kubernetes.io/enforce": "privileged" } } };
      expect(await tryPatch(admin, sandboxNamespace(sandbox), lower)).toBe("allowed");
      await eventually(async () =>
        expect(await tryPatch(operator, sandboxNamespace(sandbox), lower)).toContain("may not change a namespace"),
      );

      const elsewhere = { ...sandbox, namespace: bystander.metadata.name };
      await create(admin, sandboxServiceAccount(elsewhere));
      await admitted(admin, runnerPod(elsewhere, "10.0.0.1"));
      expect(await tryCreate(operator, runnerPod(elsewhere, "10.0.0.1"))).toContain("only in a sandbox");
    });

    test("nobody hands it an existing namespace, though a sandbox may be restored or taken from it", async () => {
      const owner = (uid: string | null) => ({ metadata: { labels: { [labelKeys.runUid]: uid } } });
      expect(await tryPatch(admin, bystander, owner(sandbox.run.uid))).toContain("cannot be added or changed");
      expect(await tryPatch(admin, sandboxNamespace(sandbox), owner("other"))).toContain("cannot be added or changed");
      expect(await tryPatch(admin, sandboxNamespace(sandbox), owner(null))).toBe("allowed");
      expect(await tryCreate(admin, sandboxNamespace(newSandbox()))).toBe("allowed");
    });
  });

  describe("in a sandbox", () => {
    test("it binds only the sandbox role, only to itself, and nowhere else", async () => {
      const binding = merge(operatorRoleBinding(sandbox), { metadata: { name: "another" } });
      const [self] = operatorRoleBinding(sandbox).subjects;
      expect(await tryCreate(operator, binding)).toBe("allowed");
      for (const namespace of [bystander.metadata.name, operatorNamespace]) {
        expect(await tryCreate(operator, binding, { metadata: { namespace } })).toContain("only in a sandbox");
      }
      for (const changes of [
        { roleRef: { name: release } },
        { subjects: [self, { kind: "User", name: "mallory" }] },
        { subjects: [{ kind: "Group", name: release }] },
        { subjects: [{ ...self, namespace: sandbox.namespace }] },
      ]) {
        expect(await tryCreate(operator, binding, changes)).toContain("only the sandbox role, and only to itself");
      }
      expect(await tryCreate(operator, binding, { roleRef: { name: "cluster-admin" } })).toContain(
        "not currently held",
      );
    });

    test("it makes no Secret that Kubernetes would fill with a token", async () => {
      const secret = merge(tokenSecret(sandbox, { runner: "a", gateway: "b" }), { metadata: { name: "another" } });
      const metadata = { annotations: { "kubernetes.io/service-account.name": "sandbox" } };
      expect(await tryCreate(operator, secret, { metadata })).toBe("allowed");
      const type = "kubernetes.io/service-account-token";
      expect(await tryCreate(operator, secret, { metadata, type })).toContain("only Opaque Secrets");
    });

    test("its pods have the sandbox's service account and no token", async () => {
      const pod = sidePod(sandbox, "head");
      for (const each of [gatewayPod(sandbox, "digest"), pod]) await admitted(operator, each);
      await create(operator, merge(sandboxServiceAccount(sandbox), { metadata: { name: "another" } }));
      const token = { name: "token", projected: { sources: [{ serviceAccountToken: { path: "token" } }] } };
      for (const [spec, refusal] of [
        [{ serviceAccountName: "another" }, "must use the service account sandbox"],
        [{ automountServiceAccountToken: true }, /no token|may have only emptyDir/],
        [{ volumes: [...pod.spec.volumes, token] }, "may have only emptyDir"],
      ] as const) {
        expect(await tryCreate(operator, pod, { spec })).toMatch(refusal);
      }
    });
  });

  describe("runs", () => {
    const spec = { repository, pullRequest: 1, timeout: "20m", keepFor: "0s" };
    const theirs = merge(runManifest("theirs", spec, bystander.metadata.name), {
      metadata: { annotations: { note: "mine" } },
    }) as ReturnType<typeof runManifest>;
    let watchedRun;

    beforeAll(async () => {
      const watched = { ...runManifest("store", { repository }, bystander.metadata.name), kind: "WatchedRepository" };
      await create(admin, theirs, watched);
      const own = newRun(await admin.get(objectPath("WatchedRepository", watched.metadata)), spec);
      watchedRun = merge(own, { metadata: { namespace: bystander.metadata.name } });
      await create(operator, watchedRun);
    });
    afterAll(() => kubectl(["delete", "wrepo,prr", "--all", "-n", bystander.metadata.name]));

    test("it creates, rewrites and deletes only those of a WatchedRepository", async () => {
      const attempts = [
        (run) => tryCreate(operator, run, { metadata: { name: "another" } }),
        (run) => tryPatch(operator, run, { spec: { head: "other" } }),
        (run) => tryDelete(operator, run),
      ];
      for (const attempt of attempts) {
        expect(await attempt(watchedRun)).toBe("allowed");
        expect(await attempt(theirs)).toContain("only a run that a WatchedRepository owns");
      }
      const { ownerReferences } = watchedRun.metadata;
      expect(await tryPatch(operator, theirs, { metadata: { ownerReferences } })).toContain("a run's owners");
    });

    test("on any other it changes only its own finalizer and annotations", async () => {
      const own = { finalizers: ["trialrun.dev/sandbox"], annotations: { [rerunAnnotation]: "1" } };
      expect(await tryPatch(operator, theirs, { metadata: own })).toBe("allowed");
      for (const metadata of [
        { finalizers: ["example.com/hold"] },
        { annotations: { note: null } },
        { annotations: { more: "notes" } },
        { labels: { team: "other" } },
      ]) {
        expect(await tryPatch(operator, theirs, { metadata })).toContain("only the finalizers and annotations");
      }
    });
  });

  // A second release, of which only the rights are applied.
  describe("with baseline, unconfined builds, a RuntimeClass and a pool", () => {
    const name = "trialrun-wide";
    const values = {
      policy: { access: [{ namespaces: ["team"], repositories: ["**"], baseline: true }] },
      builds: { unconfined: true },
      sandbox: { runtimeClassName: name, nodeSelector: { pool: "sandboxes" } },
    };
    const render = (...templates: string[]) =>
      helm([
        ...["template", name, chartDir, "-n", operatorNamespace],
        ...Object.entries(values).map(([key, value]) => `--set-json=${key}=${JSON.stringify(value)}`),
        ...templates.map((template) => `--show-only=templates/${template}.yaml`),
      ]);
    let input: string;
    let wide: KubeClient;
    let own: Sandbox;

    beforeAll(async () => {
      const runtimeClass = { apiVersion: "node.k8s.io/v1", kind: "RuntimeClass", metadata: { name }, handler: "none" };
      const rights = await render("rbac", "admission-namespaces", "admission-sandboxes");
      input = `${rights}\n---\n${JSON.stringify(runtimeClass)}`;
      await kubectl(["apply", "-f", "-"], { input });
      wide = await connectAs({ namespace: operatorNamespace, name });
      own = newSandbox({ settings: settingsIn(parse(await render("configmap"))), allowsRoot: true });
      await create(wide, ...lockdown(own), ...buildNamespace(own));
      await eventually(async () =>
        expect(await tryCreate(wide, sidePod(own, "head"), { spec: { nodeName: "any" } })).toContain("be scheduled"),
      );
    });
    afterAll(async () => {
      await kubectl(["delete", "--ignore-not-found", "-f", "-"], { input });
      await wide.close();
    });

    test("only the builders' namespace may be privileged", async () => {
      const next = newSandbox({ settings: own.settings, allowsRoot: true });
      for (const each of [sandboxNamespace(next), buildNamespace(next)[0]]) await admitted(wide, each);
      expect(await tryCreate(wide, sandboxNamespace(next, "privileged"))).toContain("Pod Security level");
    });

    test("a side that runs as root is admitted, with the RuntimeClass and in the pool alone", async () => {
      const pod = sidePod(own, "head", { container: { uid: 0, gid: 0, mounts: [] } });
      await admitted(wide, pod);
      const withSpec = (spec: object) => tryCreate(wide, { ...pod, spec: { ...pod.spec, ...spec } });
      expect(await withSpec({ runtimeClassName: undefined })).toContain("sandbox.runtimeClassName");
      expect(await withSpec({ nodeSelector: {} })).toContain("sandbox.nodeSelector");
      expect(await withSpec({ nodeSelector: { pool: "databases" } })).toContain("sandbox.nodeSelector");
    });

    test("an unconfined builder is admitted, but with nothing of its node", async () => {
      const pod = sidePod(own, `${builderPrefix}head`);
      expect(pod.spec.securityContext.seccompProfile).toEqual({ type: "Unconfined" });
      await admitted(wide, pod);
      const changed = (list: "containers" | "initContainers", changes: object) => ({
        [list]: [merge(pod.spec[list][0], changes)],
      });
      const privileged = { securityContext: { privileged: true, allowPrivilegeEscalation: true } };
      const capable = { securityContext: { capabilities: { add: ["SYS_ADMIN"] } } };
      for (const [spec, refusal] of [
        [changed("containers", privileged), "may not be privileged"],
        [changed("initContainers", privileged), "may not be privileged"],
        [changed("containers", capable), "may not be privileged"],
        [{ securityContext: { seLinuxOptions: { type: "spc_t" } } }, "may not be privileged"],
        [{ securityContext: { sysctls: [{ name: "kernel.msgmax", value: "1" }] } }, "may not be privileged"],
        [{ hostNetwork: true }, "its node's namespaces"],
        [{ hostPID: true, shareProcessNamespace: false }, "its node's namespaces"],
        [{ hostIPC: true }, "its node's namespaces"],
        [changed("containers", { ports: [{ containerPort: 80, hostPort: 80 }] }), "its node's namespaces or ports"],
        [{ volumes: [...pod.spec.volumes, { name: "node", hostPath: { path: "/" } }] }, "may have only emptyDir"],
      ] as const) {
        expect(await tryCreate(wide, pod, { spec }), JSON.stringify(spec)).toContain(refusal);
      }
    });
  });
});
