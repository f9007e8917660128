import type { Mocks } from "../../../crds/mock.ts";
import { parseRequestLine } from "../../../crds/step.ts";
import type { Recordings } from "../../evidence/recorder.ts";
import { matchLine } from "../../gateway/mocks/match.ts";

const readableLength = 50_000;

/** The mocks for a reproduction. Of many, such as a whole OpenAPI file gives, only those that its calls could fit. */
export function mocksFor(mocks: Mocks | undefined, { head, base }: Recordings = {}): Mocks | undefined {
  if (!mocks || !head || JSON.stringify(mocks).length <= readableLength) return mocks;
  const calls = [head, base]
    .flatMap((pass) => (pass ? [...pass.startupCalls, ...pass.steps.flatMap((step) => step.observation.calls)] : []))
    .filter(({ outcome }) => outcome === "mocked")
    .map(({ request }) => parseRequestLine(request));
  const wasCalled = (when: string | undefined) =>
    when === undefined || calls.some(({ method, path }) => matchLine(when, method, new URL(`http://mock${path}`)));
  return Object.fromEntries(
    Object.entries(mocks).map(([host, rules]) => [host, rules.filter(({ when }) => wasCalled(when))]),
  );
}
