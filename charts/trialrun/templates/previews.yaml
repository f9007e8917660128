{{- $name := include "trialrun.name" . -}}
{{- $previews := .Values.previews -}}
{{- $host := printf "*.%s" $previews.domain -}}
{{- if and (or $previews.ingress.enabled $previews.httpRoute.parentRefs) (not $previews.domain) -}}
{{- fail "previews.ingress and previews.httpRoute need previews.domain" -}}
{{- end -}}
{{- if $previews.ingress.enabled }}
{{ include "trialrun.ingress" (dict "root" . "suffix" "previews" "values" $previews.ingress "host" $host "path" "/" "port" "preview") }}
{{- end }}
{{- with $previews.httpRoute.parentRefs }}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: {{ $name }}-previews
  namespace: {{ $.Release.Namespace }}
  labels: {{- include "trialrun.labels" $ | nindent 4 }}
spec:
  parentRefs: {{ toJson . }}
  hostnames: [{{ quote $host }}]
  rules: [{ backendRefs: [{ name: {{ $name }}, port: 8084 }] }]
{{- end }}
