/** Each kind of agent's folder of skills, in a project or in the home folder. */
export const skillFolders = { agents: ".agents/skills", claude: ".claude/skills" };

export interface InstallOptions {
  user?: boolean;
  for?: keyof typeof skillFolders;
  into?: string;
  force?: boolean;
}
