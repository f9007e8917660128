import { existsSync } from "node:fs";
import { mkdir, rm, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import which from "which";
import { binDir } from "../paths.ts";
import { step } from "../progress.ts";
import { kubeRouterDir, kubeRouterVersion, kubernetesDir, kubernetesVersion } from "./layout.ts";

const debianPackages = [
  "buildah",
  "busybox-static",
  "catatonit",
  "conntrack",
  "containerd",
  "containernetworking-plugins",
  "docker-registry",
  "iproute2",
  "ipset",
  "iptables",
  "lua5.1",
  "mmdebstrap",
  "runc",
];

export function checkMachine(): void {
  const needs = {
    root: process.getuid?.() === 0,
    "Linux with cgroup v1": existsSync("/sys/fs/cgroup/memory"),
    "Debian's apt-get": which.sync("apt-get", { nothrow: true }),
    micromamba: which.sync("micromamba", { nothrow: true }),
    Go: which.sync("go", { nothrow: true }),
  };
  const unmet = Object.entries(needs).flatMap(([need, met]) => (met ? [] : [need]));
  if (unmet.length > 0) {
    throw new Error(`A cluster without Docker needs ${unmet.join(", ")}. Or start a Docker engine, to use kind.`);
  }
}

export async function installDebianPackages(): Promise<void> {
  const { stdout } = await execa("dpkg-query", ["--show", "--showformat=${Package} ${db:Status-Status}\n"]);
  const known = new Set(stdout.split("\n"));
  const missing = debianPackages.filter((name) => !known.has(`${name} installed`));
  if (missing.length === 0) return;

  const apt = (...args: string[]) =>
    execa("apt-get", ["-o", "DPkg::Lock::Timeout=600", ...args], { env: { DEBIAN_FRONTEND: "noninteractive" } });
  await step(`Installing ${missing.join(", ")}`, async () => {
    // One unreachable source fails the update, though the others may have all that is needed.
    await apt("update").catch((error) => console.error(error.stderr));
    await apt("install", "--yes", "--no-install-recommends", "--no-remove", ...missing);
  });
}

export async function installKubernetes(): Promise<void> {
  const done = join(kubernetesDir, "installed");
  if (!existsSync(done)) {
    const pinned = ["server", "node", "client"].map((part) => `kubernetes-${part}=${kubernetesVersion}`);
    const packages = [...pinned, "kubernetes-helm", "etcd", "coredns"];
    await step("Installing Kubernetes", async () => {
      await rm(kubernetesDir, { recursive: true, force: true });
      await execa("micromamba", ["create", "--yes", "--prefix", kubernetesDir, "-c", "conda-forge", ...packages]);
      await writeFile(done, "");
    });
  }
  await mkdir(binDir, { recursive: true });
  for (const client of ["kubectl", "helm"]) {
    await rm(join(binDir, client), { force: true });
    await symlink(join(kubernetesDir, "bin", client), join(binDir, client));
  }
}

/** kind's enforcer needs nftables' `queue`, which some kernels lack. This one needs only iptables and ipset. */
export async function installKubeRouter(): Promise<void> {
  if (existsSync(join(kubeRouterDir, "kube-router"))) return;
  const program = `github.com/cloudnativelabs/kube-router/v2/cmd/kube-router@${kubeRouterVersion}`;
  // Unoptimised, it builds much sooner and still keeps up with a test.
  await step("Building kube-router", () =>
    execa("go", ["install", "-gcflags=all=-N -l", "-ldflags=-s -w", program], {
      env: { CGO_ENABLED: "0", GOBIN: kubeRouterDir },
    }),
  );
}
