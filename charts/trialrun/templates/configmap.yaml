apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "trialrun.name" . }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "trialrun.labels" . | nindent 4 }}
data:
  settings.json: |
    {{- include "trialrun.settings" . | fromYaml | toPrettyJson | nindent 4 }}
