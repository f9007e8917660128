import { isDeepStrictEqual } from "node:util";
import type { Configs, LoadedConfig } from "../project/configs.ts";
import { layerMocks, type PlannedWorkflow } from "./workflow.ts";

/** Base's workflows with base's mocks, then those that only head has. A new name alone is no edit. */
export function declaredWorkflows({ trusted, head, headHasOwn }: Configs): PlannedWorkflow[] {
  const onBase = expand(trusted);
  const onHead = headHasOwn ? expand(head) : [];
  const isIn = (list: typeof onBase, { steps, env }: (typeof onBase)[number]) =>
    list.some((other) => isDeepStrictEqual([other.steps, other.env], [steps, env]));
  return [
    ...onBase.map((workflow) => ({
      ...workflow,
      origin: "base" as const,
      mocks: layerMocks(trusted.mocks, head.mocks),
      waived: !isIn(onHead, workflow),
    })),
    ...onHead
      .filter((workflow) => !isIn(onBase, workflow))
      .map((workflow) => ({
        ...workflow,
        origin: "head" as const,
        mocks: layerMocks(head.mocks, trusted.mocks),
        waived: false,
      })),
  ];
}

function expand({ workflows = [], users = {} }: LoadedConfig) {
  return workflows.map(({ name, as, env, steps }) => {
    const login = as ? (users[as] ?? []) : [];
    return { name, env, steps: [...login, ...steps], loginLength: login.length };
  });
}
