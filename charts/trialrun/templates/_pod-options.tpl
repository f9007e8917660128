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
affinity: {{ pick $values.affinity "nodeAffinity" | toJson }}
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
