import type { Check } from "./failure.ts";
import { startupFailure } from "./startup.ts";

export const failedUpgrade: Check = ({ notUpgraded }) => {
  if (!notUpgraded) return [];
  const { key, title, expected, ...failure } = startupFailure(notUpgraded);
  return [
    {
      ...failure,
      kind: "start-failure",
      key: `upgrade ${key}`,
      title: title.replace(/^The/, "On existing data, the"),
      expected: `${expected} on the data that base made`,
      stack: notUpgraded.log,
    },
  ];
};
