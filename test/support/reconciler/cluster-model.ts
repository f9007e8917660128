import { KubeError } from "../../../operator/kube/client.ts";

/**
 * As much of an API server as the reconciler relies on: versions, conflicts, finalizers and namespaces that take a
 * while to go. No real one can be made to fail at a chosen call. The cluster tests show that the real one agrees.
 */
export class ClusterModel {
  objects = new Map();
  /** What the watches have yet to bring. */
  events = [];
  writes = 0;
  /** Around each call, so that a test can fail it before or after its effect, or change the world meanwhile. */
  intercept = async (call) => call();
  onCreate = (_object) => {};
  onRemove = (_object) => {};
  #version = 0;
  #now;

  constructor(now) {
    this.#now = now;
  }

  all(kind) {
    return [...this.objects].filter(([, object]) => object.kind === kind);
  }

  create(path, object) {
    const uid = `${String(++this.#version).padStart(8, "0")}-0000-4000-8000-000000000000`;
    return this.put(path, { ...object, metadata: { ...object.metadata, uid, generation: 1 } });
  }

  put(path, object) {
    const stored = structuredClone({
      ...object,
      metadata: { ...object.metadata, resourceVersion: `${++this.#version}` },
    });
    const { deletionTimestamp, finalizers = [] } = stored.metadata;
    if (stored.kind === "PullRequestRun" && deletionTimestamp && finalizers.length === 0) this.erase(path);
    else {
      this.objects.set(path, stored);
      this.events.push({ object: structuredClone(stored) });
    }
    return structuredClone(stored);
  }

  delete(path) {
    const object = this.objects.get(path);
    if (!object || object.metadata.deletionTimestamp) return;
    if (object.kind === "Pod") return this.erase(path);
    this.put(path, {
      ...object,
      metadata: { ...object.metadata, deletionTimestamp: new Date(this.#now()).toISOString() },
    });
  }

  erase(path) {
    const object = this.objects.get(path);
    this.objects.delete(path);
    this.events.push({ object, isGone: true });
    if (object.kind !== "Namespace") return;
    for (const [inner, { metadata }] of this.objects)
      if (metadata.namespace === object.metadata.name) this.objects.delete(inner);
  }

  /** What the operator sees of it. */
  client = {
    // A watch on pods never answers, so the reconciler has only the times that it asked for.
    get: () => new Promise(() => {}),
    find: (path) => this.intercept(() => structuredClone(this.objects.get(path))),
    list: (path, { labelSelector = "" } = {}) =>
      this.intercept(() =>
        [...this.objects]
          .filter(([key]) => key.slice(0, key.lastIndexOf("/")) === path)
          .map(([, object]) => structuredClone(object))
          .filter(({ metadata }) => !labelSelector || labelSelector.includes(metadata.labels["trialrun.dev/run-uid"])),
      ),
    ensure: (collection, object) =>
      this.#write(() => {
        const { name, namespace } = object.metadata;
        if (!name) return;
        const home = namespace && this.objects.get(`/api/v1/namespaces/${namespace}`);
        if (namespace && !home) throw new KubeError(404, `namespaces "${namespace}" not found`);
        if (home?.metadata.deletionTimestamp) throw new KubeError(403, "forbidden because it is being terminated");
        if (!this.objects.has(`${collection}/${name}`)) this.onCreate(this.create(`${collection}/${name}`, object));
      }),
    replace: (path, { metadata, status }) =>
      this.#change(path.replace(/\/status$/, ""), metadata, (object) => ({ ...object, status })),
    mergePatch: (path, { metadata }) =>
      this.#change(path, metadata, (object) => ({ ...object, metadata: { ...object.metadata, ...metadata } })),
    remove: (path, uid) =>
      this.#write(() => {
        const object = this.objects.get(path);
        if (object && uid && object.metadata.uid !== uid) throw new KubeError(409, "another object has the name");
        if (object) this.onRemove(object);
        this.delete(path);
      }),
  };

  #change(path, { resourceVersion }, change) {
    return this.#write(() => {
      const object = this.objects.get(path);
      if (!object) throw new KubeError(404, "not found");
      if (object.metadata.resourceVersion !== resourceVersion) throw new KubeError(409, "the object has been modified");
      return this.put(path, change(object));
    });
  }

  #write(call) {
    return this.intercept(() => {
      this.writes++;
      return call();
    });
  }
}
