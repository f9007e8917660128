import type { Oidc } from "../../../crds/mock.ts";

export interface Account {
  name: string;
  claims: Record<string, unknown>;
}

/** With no user declared there is still someone to sign in as. */
export function accountsOf({ users = {} }: Oidc): Account[] {
  return Object.entries(Object.keys(users).length > 0 ? users : { user: {} }).map(([name, claims]) => {
    const email = name.includes("@") ? name : `${name.toLowerCase().replace(/\s+/g, ".")}@example.com`;
    const usual = { name, preferred_username: name, email, email_verified: true };
    return { name, claims: { ...usual, ...claims, sub: String(claims.sub ?? name) } };
  });
}

export const findAccount = (accounts: Account[], login: string | undefined): Account | undefined =>
  accounts.find(({ name }) => name === login) ?? accounts.find(({ claims }) => login && claims.email === login);
