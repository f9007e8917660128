import type { SignOnSettings } from "../settings.ts";

export const someSignOn = (changes: Partial<SignOnSettings> = {}): SignOnSettings => ({
  issuer: "https://id.example",
  clientId: "trialrun",
  scopes: ["profile", "email", "groups"],
  groupsClaim: "groups",
  sessionLength: "8h",
  access: [
    { groups: ["shop"], repositories: ["https://git.example/acme/*"] },
    { groups: ["bank"], repositories: ["https://git.example/vault/*"] },
  ],
  auditors: ["security"],
  ...changes,
});
