import { once } from "node:events";
import type { Duplex } from "node:stream";
import { createWebSocketStream, WebSocket } from "ws";
import { RunError } from "../../crds/verdict.ts";
import { messageOf } from "../../lib/text.ts";
import type { Kubectl, PortForward } from "./kubectl.ts";

/** Opens the URLs in a run's status. One that works only inside the cluster goes through a port-forward. */
export class OperatorLink {
  readonly #kubectl: Kubectl;
  #forward: Promise<PortForward | undefined> = Promise.resolve(undefined);

  constructor(kubectl: Kubectl) {
    this.#kubectl = kubectl;
  }

  async fetch(url: string, init?: RequestInit): Promise<Response> {
    return fetch(await this.#reachable(url), init).catch((error) => {
      throw new RunError(
        "SandboxLost",
        `The operator at ${new URL(url).host} does not answer: ${messageOf(error.cause ?? error)}`,
      );
    });
  }

  /** Nothing when the operator refuses it. */
  async stream(url: string): Promise<Duplex | undefined> {
    const socket = new WebSocket(await this.#reachable(url), { perMessageDeflate: false });
    // Made before the socket opens, so that a server which speaks first is heard.
    const stream = createWebSocketStream(socket).on("error", () => {});
    return once(socket, "open").then(
      () => stream,
      () => undefined,
    );
  }

  async close(): Promise<void> {
    (await this.#forward.catch(() => undefined))?.close();
  }

  async #reachable(text: string): Promise<URL> {
    const url = new URL(text);
    const [, service, namespace] = /^([a-z0-9-]+)\.([a-z0-9-]+)\.svc$/.exec(url.hostname) ?? [];
    if (!service || !namespace) return url;
    // A forward ends with the operator's pod.
    this.#forward = this.#forward
      .catch(() => undefined)
      .then((last) => (last?.isOpen() ? last : this.#kubectl.forward(namespace, service, url.port)));
    url.host = `127.0.0.1:${(await this.#forward)?.port}`;
    return url;
  }
}
