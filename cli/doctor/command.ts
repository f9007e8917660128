import { type Command, Option } from "commander";

export function addDoctorCommand(program: Command): void {
  const withClusterOnly = [
    new Option("-n, --namespace <name>", "the operator's namespace (default: wherever it is installed)"),
    new Option("--context <name>", "kubectl's context (default: the current one)"),
    new Option("--image <reference>", "an image with node, for the pods that try a policy (default: the operator's)"),
  ];
  const doctor: Command = program
    .command("doctor")
    .description("Tell whether this machine, or a cluster, is fit to run Trialrun")
    .option("--cluster", "check the cluster of kubectl's context, with pods in a temporary namespace")
    .option("--json", "print the results as JSON")
    .addHelpText("after", "\nExit codes: 0 fit, 1 not fit, 2 a check could not decide, 3 error.")
    .action(async (options) => {
      const misplaced = withClusterOnly.find((option) => options[option.attributeName()] !== undefined);
      if (misplaced && !options.cluster) doctor.error(`error: option '${misplaced.long}' needs --cluster`);
      process.exitCode = await (await import("./main.ts")).doctorCommand(options);
    });
  for (const option of withClusterOnly) doctor.addOption(option.helpGroup("With --cluster:"));
}
