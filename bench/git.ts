import { execa } from "execa";

const settings = ["user.name=Bench", "user.email=bench@example.com", "commit.gpgSign=false"];

export const git = (cwd: string, ...args: string[]) =>
  execa("git", [...settings.flatMap((setting) => ["-c", setting]), ...args], { cwd });
