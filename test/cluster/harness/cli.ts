import { resolve } from "node:path";
import { Command } from "commander";
import { execa } from "execa";
import { clusterEnv } from "./clients.ts";
import { down, findCluster, publishProduct, requireCluster, up } from "./lifecycle.ts";
import { repositoryDir } from "./paths.ts";

async function exec(file: string, args: string[]): Promise<void> {
  await requireCluster();
  const result = await execa(file, args, { env: clusterEnv, stdio: "inherit", reject: false });
  if (result.exitCode === undefined) throw new Error(result.shortMessage);
  process.exitCode = result.exitCode;
}

async function run(file: string, args: string[]): Promise<void> {
  const wasRunning = await findCluster();
  try {
    await up();
    await publishProduct(repositoryDir);
    await exec(file, args);
  } finally {
    if (!wasRunning) await down();
  }
}

const program = new Command("harness").description(
  "The test cluster: kind if a Docker engine answers, else a node without Docker. TRIALRUN_TEST_CLUSTER=kind|node picks one.",
);
program.command("up").description("start the cluster in the background, unless it is running").action(up);
program
  .command("images [dir]")
  .description("build the product image from dir (default: this repository), publish it and print its reference")
  .action(async (dir = repositoryDir) => console.log(await publishProduct(resolve(dir))));
program.command("exec <command> [args...]").description("run a command with KUBECONFIG, kubectl and helm").action(exec);
program.command("down").description("remove the cluster and keep the caches").action(down);
program
  .command("run <command> [args...]")
  .description("up, images and exec, then down if this started the cluster")
  .action(run);

try {
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
