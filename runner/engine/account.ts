import type { NotReached, Report } from "../../crds/report.ts";
import { describeRefusal, refusedCalls } from "../confirm/refused-calls.ts";
import type { Call } from "../gateway/protocol.ts";
import type { Side } from "../side/side.ts";

/** What the sides asked of the outside world: what was answered, and what was not. */
export function accountForCalls(
  sides: Side[],
): Pick<Report["ran"], "mocks" | "downloads"> & { notReached: NotReached[] } {
  const entries = sides.flatMap((side) => side.tally.entries);
  const hostsWith = (outcome: Call["outcome"]) => {
    const counts = new Map<string, number>();
    for (const { first, count } of entries) {
      if (first.outcome === outcome) counts.set(first.host, (counts.get(first.host) ?? 0) + count);
    }
    return [...counts].map(([host, calls]) => ({ host, calls }));
  };
  const refused = new Map(
    refusedCalls(entries.map(({ first }) => first)).map((call) => [`${call.host} ${call.outcome}`, call]),
  );
  return {
    mocks: hostsWith("mocked"),
    downloads: hostsWith("downloaded"),
    notReached: [...refused.values()].map((call) => ({
      kind: call.outcome === "download-refused" ? "refused-download" : "unmocked-host",
      subject: call.host,
      detail: describeRefusal(call),
    })),
  };
}
