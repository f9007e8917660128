import type { RunStatus } from "../../../crds/pull-request-run.ts";
import { type Report, reportSchema } from "../../../crds/report.ts";
import { kubectl } from "../harness/clients.ts";
import { portForward } from "../harness/port-forward.ts";
import { operatorNamespace, release } from "./installation.ts";

/** Fetches an in-cluster URL of the operator's Service from outside, as a user would. */
export async function fetchFromOperator(url: string | URL, init?: RequestInit, service = release): Promise<Response> {
  const { port, pathname } = new URL(url);
  const forward = await portForward(operatorNamespace, `service/${service}`, Number(port));
  try {
    const reply = await fetch(forward.url + pathname, init);
    return new Response(await reply.arrayBuffer(), reply);
  } finally {
    await forward.close();
  }
}

export const metricLines = async (): Promise<string[]> =>
  (await (await fetchFromOperator("http://operator:8086/metrics", {}, `${release}-metrics`)).text()).split("\n");

export const reportOf = async ({ reportUrl = "" }: RunStatus): Promise<Report> =>
  reportSchema.parse(await (await fetchFromOperator(reportUrl)).json());

export const inOperator = (...command: string[]): Promise<string> =>
  kubectl(["exec", "-n", operatorNamespace, `deployment/${release}`, "--", ...command]);

/** The uids of the runs that have anything on the operator's volume. */
export const storedRuns = async (): Promise<string[]> => (await inOperator("ls", "/data/runs")).split("\n");
