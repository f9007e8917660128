import { readFileSync } from "node:fs";
import { buildClientSchema, type GraphQLSchema, graphql } from "graphql";
import type { Incoming, Reply } from "./exchange.ts";
import { authenticate } from "./rest-api.ts";
import type { Site } from "./site.ts";

let published: GraphQLSchema | undefined;

/** Review threads, through GitHub's published schema. */
export async function serveGraphql(site: Site, request: Incoming): Promise<Reply> {
  const caller = authenticate(site, request);
  const file = new URL("../../../node_modules/@octokit/graphql-schema/schema.json", import.meta.url);
  published ??= buildClientSchema(JSON.parse(readFileSync(file, "utf8")));
  const forbidden = "Resource not accessible by integration";

  const setResolved =
    (isResolved: boolean) =>
    ({ input }: { input: { threadId: string } }) => {
      if (!caller.may("contents:write")) throw new Error(forbidden);
      const pulls = site.repositories.flatMap((repository) => [...repository.pulls.values()]);
      const comment = pulls
        .flatMap(({ lineComments }) => lineComments)
        .find(({ id }) => `PRRT_${id}` === input.threadId);
      if (!comment) throw new Error(`No node has the id ${input.threadId}`);
      comment.isResolved = isResolved;
      return { thread: { id: input.threadId } };
    };
  const rootValue = {
    resolveReviewThread: setResolved(true),
    unresolveReviewThread: setResolved(false),
    repository: ({ owner, name }: Record<string, string>) => ({
      pullRequest: ({ number }: { number: number }) => ({
        reviewThreads({ first, after }: { first: number; after?: string }) {
          const all = site.repository(`${owner}/${name}`).pulls.get(number)?.lineComments ?? [];
          const end = Number(after ?? 0) + first;
          const nodes = all.slice(end - first, end).map(({ id, isResolved }) => ({
            id: `PRRT_${id}`,
            isResolved,
            comments: { nodes: [{ fullDatabaseId: String(id) }] },
          }));
          return { nodes, pageInfo: { hasNextPage: end < all.length, endCursor: String(end) } };
        },
      }),
    }),
  };

  const { query: source, variables: variableValues } = JSON.parse(request.body.toString());
  const { data, errors } = await graphql({ schema: published, source, variableValues, rootValue });
  for (const { message } of errors ?? []) if (message !== forbidden) request.recordViolation(message);
  return { status: 200, json: { data, errors: errors?.map(({ message }) => ({ message, type: "FORBIDDEN" })) } };
}
