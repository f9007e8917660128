import { expect, onTestFinished, test } from "vitest";
import { someUpstream } from "../server/test-support.ts";
import { KubeClient } from "./client.ts";

test("a 409 counts as created only when the object exists, and not when its quota was contended", async () => {
  const { url } = await someUpstream(({ pathname }) => ({ status: 409, body: { reason: pathname.slice(1) } }));
  const kube = new KubeClient({ server: url });
  onTestFinished(() => kube.close());
  await expect(kube.ensure("/AlreadyExists", {})).resolves.toBeUndefined();
  await expect(kube.ensure("/Conflict", {})).rejects.toMatchObject({ code: 409 });
});
