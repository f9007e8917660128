import { described } from "../described.ts";
import { errorReply, notFound } from "../exchange.ts";
import { authenticatedUserJson, repositoryJson, userJson } from "../representations.ts";
import { created, type Operations, ok, repositoryOf } from "./call.ts";

/** `user` and `app` are no permissions: they name the only kind of caller that is let in. */
export const identity: Operations = {
  "users/get-authenticated": ["user", ({ site }) => ok(authenticatedUserJson(site))],
  "apps/get-authenticated": [
    "app",
    ({ site }) => ok(described("integration", { ...site.accounts.app, owner: userJson(site, "acme") })),
  ],
  "apps/get-repo-installation": [
    "app",
    ({ site, pathValues: { owner, repo } }) => {
      const { installation } = site.accounts;
      const isInstalled = owner === installation.owner && site.findRepository(`${owner}/${repo}`);
      return isInstalled ? ok(described("installation", { id: installation.id })) : errorReply(404, "Not Found");
    },
  ],
  "apps/create-installation-access-token": [
    "app",
    ({ site: { accounts }, pathValues, body }) => {
      if (Number(pathValues.installation_id) !== accounts.installation.id) throw notFound("no such installation");
      return created(accounts.issue(body.repositories));
    },
  ],
  "repos/get": ["metadata:read", (call) => ok(repositoryJson(call.site, repositoryOf(call)))],
  "repos/list-activities": [
    "contents:read",
    (call) => {
      const { pushes, owner } = repositoryOf(call);
      const own = pushes.filter(({ ref }) => ref === call.request.query.get("ref"));
      return ok(own.map((push) => described("activity", { ...push, actor: userJson(call.site, owner) })));
    },
  ],
  "repos/get-collaborator-permission-level": [
    "metadata:read",
    (call) => {
      const permission = repositoryOf(call).writers.has(call.pathValues.username ?? "") ? "write" : "read";
      return ok(described("repository-collaborator-permission", { permission, role_name: permission }));
    },
  ],
};
