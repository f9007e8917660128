import { mergeUploads, methods, outlineOf, paramsOf, type Route } from "../route.ts";
import { mergeFields, mergeShapes } from "../shape.ts";

export const maxRoutes = 400;
const maxExamples = 6;

/** The routes of an app, each with all that its sources say about it. What is added first is believed first. */
export class Catalogue {
  readonly routes: Route[] = [];
  /** Some routes came after the limit was reached. */
  isOverfull = false;

  /** For a route as the source or a description declares it. */
  declare(route: Route): void {
    this.#merge(route, this.#twinOf(route));
  }

  /** For a route that is known from a request, whose path may be one case of a declared one. */
  mention(route: Route): void {
    const segments = outlineOf(route.path).split("/");
    const general = this.routes.find(({ method, path }) => {
      const pattern = outlineOf(path).split("/");
      const fits = pattern.every((part, index) => part === "{}" || part === segments[index]);
      return method === route.method && pattern.length === segments.length && fits;
    });
    const known = this.#twinOf(route) ?? general;
    const values = route.path.split("/");
    for (const [index, part] of known?.path.split("/").entries() ?? []) {
      const [name] = paramsOf(part);
      const example = values[index];
      if (known && name && example && !example.includes("{"))
        known.params = mergeFields(known.params, { [name]: { example } });
    }
    this.#merge(route, known);
  }

  #twinOf({ method, path, service }: Route): Route | undefined {
    const isTwin = (other: Route) => other.method === method && outlineOf(other.path) === outlineOf(path);
    return this.routes.find((other) => isTwin(other) && (!service || !other.service || other.service === service));
  }

  #merge(route: Route, known: Route | undefined): void {
    if (!known) {
      if (!methods.includes(route.method)) return;
      if (this.routes.length < maxRoutes) this.routes.push(route);
      else this.isOverfull = true;
      return;
    }
    const theirNames = paramsOf(route.path);
    const params = paramsOf(known.path).map((name, index) => [name, route.params[theirNames[index] ?? ""] ?? {}]);
    const examples = new Map(
      [...route.examples, ...known.examples].map((one) => [JSON.stringify({ ...one, isDocumented: 0 }), one]),
    );
    // A description knows types and bounds that were only guessed from the source.
    const [first, second] = route.isSpecified ? [route, known] : [known, route];
    Object.assign(known, {
      service: known.service ?? route.service,
      params: route.isSpecified
        ? mergeFields(Object.fromEntries(params), known.params)
        : mergeFields(known.params, Object.fromEntries(params)),
      query: mergeFields(first.query, second.query),
      headers: mergeFields(first.headers, second.headers),
      body: mergeShapes(first.body, second.body),
      isForm: first.isForm ?? second.isForm,
      upload: mergeUploads(first.upload, second.upload),
      isSpecified: first.isSpecified,
      examples: [...examples.values()].slice(0, maxExamples),
      code: { ...route.code, ...known.code },
    });
  }
}
