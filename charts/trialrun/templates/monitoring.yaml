{{- $name := include "trialrun.name" . -}}
{{- $monitoring := .Values.monitoring -}}
{{- $labels := include "trialrun.labels" . | fromYaml -}}
# Headless, because each replica has metrics of its own.
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}-metrics
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "trialrun.labels" . | nindent 4 }}
    app.kubernetes.io/component: metrics
spec:
  clusterIP: None
  selector: {{- include "trialrun.selectorLabels" . | nindent 4 }}
  ports: [{ name: metrics, port: 8086 }]
{{- if $monitoring.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{ merge (dict) $monitoring.serviceMonitor.labels $labels | toJson }}
spec:
  selector:
    matchLabels:
      {{- include "trialrun.selectorLabels" . | nindent 6 }}
      app.kubernetes.io/component: metrics
  endpoints: [{ port: metrics, path: /metrics, interval: {{ $monitoring.serviceMonitor.interval }} }]
{{- end }}
{{- if $monitoring.prometheusRule.enabled }}
{{- if not $monitoring.serviceMonitor.enabled }}{{ fail "monitoring.prometheusRule needs monitoring.serviceMonitor.enabled" }}{{ end }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{ merge (dict) $monitoring.prometheusRule.labels $labels | toJson }}
spec:
  {{- $release := printf "namespace=%q, job=\"%s-metrics\"" .Release.Namespace $name }}
  {{- .Files.Get "files/alerts.yaml" | replace "$release" $release | nindent 2 }}
{{- end }}
{{- if $monitoring.dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}-dashboard
  namespace: {{ .Release.Namespace }}
  labels: {{ merge (dict) $monitoring.dashboard.labels $labels | toJson }}
  annotations: {{ toJson $monitoring.dashboard.annotations }}
data:
  trialrun.json: {{ .Files.Get "files/dashboard.json" | toJson }}
{{- end }}
