import { generateKeyPairSync, randomBytes, verify } from "node:crypto";
import { readFileSync } from "node:fs";

export interface Caller {
  kind: "user" | "app" | "installation";
  login: string;
  sees(repository: string): boolean;
  may(permission: string): boolean;
}

const manifest = JSON.parse(
  readFileSync(new URL("../../../examples/github-app/manifest.json", import.meta.url), "utf8"),
);
const tokenLifeMs = 3_600_000;

/** Who may call: one user with a token, and one App with exactly the permissions of the manifest that we ship. */
export class Accounts {
  readonly userLogin = "trialrun-bot";
  readonly app = { id: 12_345_678, slug: "trialrun", permissions: { ...manifest.default_permissions } };
  /** The App is installed on all of this owner's repositories. */
  readonly installation = { id: 87_654_321, owner: "acme" };
  readonly #userToken: string;
  readonly #keys = generateKeyPairSync("rsa", { modulusLength: 2048 });
  readonly #issued = new Map<string, { repositories?: string[]; expiresAt: number }>();

  constructor(userToken: string) {
    this.#userToken = userToken;
  }

  /** In the form in which GitHub hands it out. */
  get privateKey(): string {
    return this.#keys.privateKey.export({ type: "pkcs1", format: "pem" }).toString();
  }

  issue(repositories: string[] | undefined) {
    const [token, expiresAt] = [`ghs_${randomBytes(18).toString("hex")}`, Date.now() + tokenLifeMs];
    this.#issued.set(token, { repositories, expiresAt });
    return { token, expires_at: new Date(expiresAt).toISOString() };
  }

  expireTokens(): void {
    for (const issued of this.#issued.values()) issued.expiresAt = 0;
  }

  callerWith(token = ""): Caller | "expired" | undefined {
    if (token === this.#userToken) {
      return {
        kind: "user",
        login: this.userLogin,
        sees: () => true,
        may: (permission) => permission !== "checks:write",
      };
    }
    const login = `${this.app.slug}[bot]`;
    const issued = this.#issued.get(token);
    if (!issued)
      return this.#isAppClaim(token) ? { kind: "app", login, sees: () => false, may: () => false } : undefined;
    if (issued.expiresAt < Date.now()) return "expired";
    return {
      kind: "installation",
      login,
      sees: (repository) => {
        const [owner, name = ""] = repository.split("/");
        return owner === this.installation.owner && (issued.repositories?.includes(name) ?? true);
      },
      may: (permission) => {
        const [scope = "", level] = permission.split(":");
        return [level, "write"].includes(this.app.permissions[scope]);
      },
    };
  }

  #isAppClaim(token: string): boolean {
    const [header, payload = "", signature = ""] = token.split(".");
    const signed = Buffer.from(`${header}.${payload}`);
    if (!verify("sha256", signed, this.#keys.publicKey, Buffer.from(signature, "base64url"))) return false;
    const { iss, iat, exp } = JSON.parse(Buffer.from(payload, "base64url").toString());
    const now = Date.now() / 1000;
    return String(iss) === String(this.app.id) && iat <= now && exp > now && exp <= now + 600;
  }
}
