import type { Command } from "commander";

export function addSchemaCommand(program: Command): void {
  program
    .command("schema")
    .description("Print the JSON Schema of trialrun.yaml, or set it up for editors")
    .argument("[dir]", "with --write, the project's folder", ".")
    .option("--write", "put the schema in the project, and name it in the first line of trialrun.yaml")
    .action(async (dir, { write }) => {
      const { readSchema, writeSchema } = await import("./editor.ts");
      if (write) await writeSchema(dir);
      else process.stdout.write(await readSchema());
    });
}
