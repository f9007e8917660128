{{- $name := include "trialrun.name" . -}}
{{- $previews := .Values.previews -}}
{{- $host := printf "*.%s" $previews.domain | quote -}}
{{- if and (or $previews.ingress.enabled $previews.httpRoute.parentRefs) (not $previews.domain) -}}
{{- fail "previews.ingress and previews.httpRoute need previews.domain" -}}
{{- end -}}
{{- if $previews.ingress.enabled }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ $name }}-previews
  namespace: {{ .Release.Namespace }}
  labels: {{- include "trialrun.labels" . | nindent 4 }}
  annotations: {{ toJson $previews.ingress.annotations }}
spec:
  {{- with $previews.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with $previews.ingress.tlsSecret }}
  tls: [{ hosts: [{{ $host }}], secretName: {{ quote . }} }]
  {{- end }}
  rules:
    - host: {{ $host }}
      http:
        paths:
          - { path: /, pathType: Prefix, backend: { service: { name: {{ $name }}, port: { name: preview } } } }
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
  hostnames: [{{ $host }}]
  rules: [{ backendRefs: [{ name: {{ $name }}, port: 8084 }] }]
{{- end }}
