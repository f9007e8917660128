import { type Command, Option } from "commander";
import { skillFolders } from "./places.ts";

export function addSkillCommand(program: Command): void {
  const skill = program.command("skill").description("Teach a coding agent to run Trialrun and mend what it finds");
  skill
    .command("install")
    .description(`Copy the Agent Skill to ${Object.values(skillFolders).join(" and ")}`)
    .argument("[dir]", "a folder of the repository", ".")
    .option("--user", "for all your projects: in the home folder")
    .addOption(new Option("--for <kind>", "only one of the folders").choices(Object.keys(skillFolders)))
    .addOption(new Option("--into <dir>", "another agent's folder of skills").conflicts(["user", "for"]))
    .option("--force", "replace a copy that was edited")
    .action(async (dir, options) => {
      process.exitCode = await (await import("./install.ts")).installCommand(dir, options);
    });
  skill
    .command("print")
    .description("Print the skill's SKILL.md")
    .action(async () => {
      process.stdout.write(await (await import("./install.ts")).readSkill());
    });
}
