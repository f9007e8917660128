import { inOperator, metricLines } from "../../test/cluster/support/operator.ts";

/** The sum of the operator's series whose name and labels match. */
async function metric(series: RegExp): Promise<number> {
  const lines = await metricLines();
  return lines.filter((line) => series.test(line)).reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);
}

export const requests = () => metric(/^trialrun_kube_requests_total/);
export const writes = () => metric(/^trialrun_kube_requests_total\{method="(?!GET)/);
export const passes = () => metric(/^trialrun_reconcile_duration_seconds_count/);
export const cpuSeconds = () => metric(/^process_cpu_seconds_total/);

/** Resident memory as the kernel counts it, in millions of bytes. */
export async function memory(): Promise<{ now: number; peak: number }> {
  const status = await inOperator("cat", "/proc/1/status");
  const megabytes = (field: string) =>
    Math.round(Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1]) * 0.001024);
  return { now: megabytes("VmRSS"), peak: megabytes("VmHWM") };
}

export async function filesChangedInLast(seconds: number): Promise<number> {
  const found = await inOperator("find", "/data", "-newermt", `${seconds} seconds ago`);
  return found.split("\n").filter(Boolean).length;
}
