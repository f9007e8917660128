/** The Helm values that only templates read. Kubernetes' own types are spelt out, so that a misspelt key is refused. */
import { z } from "zod";

const text = z.string();
const textMap = z.record(text, text);
const texts = z.array(text);

const expressions = (...operators: string[]) =>
  z.array(
    z.strictObject({
      key: text,
      operator: z.enum(["In", "NotIn", "Exists", "DoesNotExist", ...operators]),
      values: texts.optional(),
    }),
  );
const labelSelector = z.strictObject({ matchLabels: textMap, matchExpressions: expressions() }).partial();

/** Any other resource has a domain in its name. */
const resourceName = text.regex(/^(cpu|memory|ephemeral-storage|hugepages-.+|.+\/.+)$/);
const amounts = z.record(resourceName, z.union([text, z.number(), z.null()]));

const toleration = z
  .strictObject({
    key: text,
    operator: z.enum(["", "Equal", "Exists", "Lt", "Gt"]),
    value: text,
    effect: z.enum(["", "NoSchedule", "PreferNoSchedule", "NoExecute"]),
    tolerationSeconds: z.int(),
  })
  .partial();

const weight = z.int().min(1).max(100);
const nodeTerm = z
  .strictObject({ matchExpressions: expressions("Gt", "Lt"), matchFields: expressions("Gt", "Lt") })
  .partial();
const nodeAffinity = z
  .strictObject({
    requiredDuringSchedulingIgnoredDuringExecution: z.strictObject({ nodeSelectorTerms: z.array(nodeTerm) }),
    preferredDuringSchedulingIgnoredDuringExecution: z.array(z.strictObject({ weight, preference: nodeTerm })),
  })
  .partial();
const podTerm = z
  .strictObject({
    labelSelector,
    namespaceSelector: labelSelector,
    namespaces: texts,
    matchLabelKeys: texts,
    mismatchLabelKeys: texts,
  })
  .partial()
  .extend({ topologyKey: text });
const podAffinity = z
  .strictObject({
    requiredDuringSchedulingIgnoredDuringExecution: z.array(podTerm),
    preferredDuringSchedulingIgnoredDuringExecution: z.array(z.strictObject({ weight, podAffinityTerm: podTerm })),
  })
  .partial();

const spreadConstraint = z.strictObject({
  maxSkew: z.int().min(1),
  topologyKey: text,
  whenUnsatisfiable: z.enum(["DoNotSchedule", "ScheduleAnyway"]),
  labelSelector: labelSelector.optional(),
  matchLabelKeys: texts.optional(),
  minDomains: z.int().min(1).optional(),
  nodeAffinityPolicy: z.enum(["Honor", "Ignore"]).optional(),
  nodeTaintsPolicy: z.enum(["Honor", "Ignore"]).optional(),
});

const ipBlock = z.strictObject({ cidr: text, except: texts.optional() });
const peers = z.array(
  z.strictObject({ namespaceSelector: labelSelector, podSelector: labelSelector, ipBlock }).partial(),
);

/** Of the Gateway API. */
export const parentReference = z
  .strictObject({ group: text, kind: text, namespace: text, sectionName: text, port: z.int() })
  .partial()
  .extend({ name: text });

const optionalObject = { enabled: z.boolean(), labels: textMap };

export const platformValues = {
  resources: z.strictObject({ requests: amounts, limits: amounts }).partial(),
  nodeSelector: textMap,
  tolerations: z.array(toleration),
  affinity: z.strictObject({ nodeAffinity, podAffinity, podAntiAffinity: podAffinity }).partial(),
  topologySpreadConstraints: z.array(spreadConstraint),
  priorityClassName: text,
  imagePullSecrets: z.array(z.strictObject({ name: text.min(1) })),
  podLabels: textMap,
  podAnnotations: textMap,
  serviceAccount: z.strictObject({ annotations: textMap }),
  networkPolicy: z.strictObject({
    enabled: z.boolean(),
    from: z.strictObject({ evidence: peers, pull: peers, preview: peers, webhook: peers, metrics: peers }),
  }),
  monitoring: z.strictObject({
    serviceMonitor: z.strictObject({ ...optionalObject, interval: text.regex(/^[1-9]\d*[sm]$/) }),
    prometheusRule: z.strictObject(optionalObject),
    dashboard: z.strictObject({ ...optionalObject, annotations: textMap }),
  }),
};
