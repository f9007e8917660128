{{/* What the administrator adds to the spec of the operator's pods. */}}
{{- define "trialrun.podOptions" -}}
{{- $ownPods := dict "labelSelector" (dict "matchLabels" (include "trialrun.selectorLabels" . | fromYaml)) -}}
{{- with .Values.imagePullSecrets }}
imagePullSecrets: {{ toJson . }}
{{- end }}
{{- with .Values.priorityClassName }}
priorityClassName: {{ quote . }}
{{- end }}
{{- with .Values.affinity }}
affinity: {{ toJson . }}
{{- end }}
{{- with .Values.topologySpreadConstraints }}
topologySpreadConstraints:
  {{- range . }}
  - {{ ternary . (merge (dict) . $ownPods) (hasKey . "labelSelector") | toJson }}
  {{- end }}
{{- end }}
{{- end -}}
