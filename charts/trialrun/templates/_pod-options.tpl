{{/* What the administrator adds to the spec of the operator's pods. */}}
{{- define "trialrun.podOptions" -}}
{{- $values := .root.Values -}}
{{- $ownPods := dict "labelSelector" (dict "matchLabels" (include "trialrun.selectorLabels" .root | fromYaml)) -}}
{{- with $values.imagePullSecrets }}
imagePullSecrets: {{ toJson . }}
{{- end }}
{{- with $values.priorityClassName }}
priorityClassName: {{ quote . }}
{{- end }}
{{- if .isHook }}
{{- /* It starts while the operator still runs, and only on the operator's node can it mount the same volume. */}}
{{- $beside := dict "weight" 100 "podAffinityTerm" (merge (dict "topologyKey" "kubernetes.io/hostname") $ownPods) }}
{{- $podAffinity := dict "preferredDuringSchedulingIgnoredDuringExecution" (list $beside) }}
affinity: {{ set (pick $values.affinity "nodeAffinity") "podAffinity" $podAffinity | toJson }}
{{- else }}
{{- with $values.affinity }}
affinity: {{ toJson . }}
{{- end }}
{{- with $values.topologySpreadConstraints }}
topologySpreadConstraints:
  {{- range . }}
  - {{ ternary . (merge (dict) . $ownPods) (hasKey . "labelSelector") | toJson }}
  {{- end }}
{{- end }}
{{- end }}
{{- end -}}
