/** What a check is given, with nothing in it but `facts`. */
export function observed(facts = {}) {
  const step = facts.step ?? { request: "GET /" };
  const quiet = { log: "", outages: [], output: [], calls: [], spans: [], decoys: [] };
  return { step, resolved: step, traceId: "", startedAt: 0, durationMs: 1, deadlineMs: 1000, ...quiet, ...facts };
}

export const exchange = (line, result, text = "") => {
  const [method, path] = line.split(" ");
  return { method, url: `http://localhost:3000${path}`, result, headers: {}, reply: { headers: {}, text } };
};
