import { type Call, type Definition, type Expression, verbOf } from "../../facts.ts";
import { methodsIn } from "../routers.ts";
import { anyMethod } from "../surface.ts";

/** A method that an annotation ties to an address, as a route or as a client's request. */
export interface Mapping {
  annotation: Call;
  methods: string[];
  /** Its class's, and its own. Each may be a list. */
  prefix?: Expression;
  path?: Expression;
  /** It is of an interface from which a library makes a client. */
  isClient: boolean;
}

const verb = /^(Get|Post|Put|Patch|Delete|Head|Options)(Mapping|Exchange)?$/i;

export const annotationOf = (definition: Definition | undefined, name: RegExp): Call | undefined =>
  definition?.decorators?.find((one) => name.test(verbOf(one)));

const pathIn = (annotation: Call | undefined) =>
  ["value", "path", "uri", "url"].map((key) => annotation?.named?.get(key)).find(Boolean);

/** By the annotations of Spring, JAX-RS, Micronaut, Feign and Retrofit. */
export function mappingOf(method: Definition): Mapping | undefined {
  const annotation = annotationOf(method, verb) ?? annotationOf(method, /^RequestMapping$/);
  if (!annotation || method.kind !== "function") return undefined;
  const { parent } = method;
  const listed = verb.exec(verbOf(annotation))?.slice(1, 2) ?? methodsIn(annotation.named?.get("method"));
  const client = annotationOf(parent, /^(FeignClient|RegisterRestClient|Client)$/);
  const isRetrofit = /^[A-Z]+$/.test(verbOf(annotation)) && !!pathIn(annotation);
  return {
    annotation,
    methods: listed.length > 0 ? listed : [anyMethod],
    prefix: client?.named?.get("path") ?? pathIn(annotationOf(parent, /^(RequestMapping|Path|HttpExchange)$/)),
    path: pathIn(annotationOf(method, /^Path$/) ?? annotation),
    isClient: !!client || isRetrofit || verbOf(annotation).endsWith("Exchange"),
  };
}
