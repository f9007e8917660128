{{- $isReplicated := gt (int .Values.replicas) 1 -}}
{{- if and $isReplicated (not (include "trialrun.bucket" .)) }}{{ fail "more than one replica needs storage.s3.bucket" }}{{ end -}}
{{- $installed := dig "data" "settings.json" "{}" (lookup "v1" "ConfigMap" .Release.Namespace (include "trialrun.name" .)) | fromJson -}}
{{- if and $isReplicated $installed (not (dig "storage" "s3" "" $installed)) -}}
{{- fail "move to storage.s3 with one replica first: only then is the volume copied to the bucket" -}}
{{- end -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "trialrun.name" . }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "trialrun.labels" . | nindent 4 }}
spec:
  replicas: {{ int .Values.replicas }}
  {{- if $isReplicated }}
  strategy: { type: RollingUpdate, rollingUpdate: { maxUnavailable: 0, maxSurge: 1 } }
  {{- else }}
  # The volume serves one pod at a time.
  strategy: { type: Recreate }
  {{- end }}
  selector:
    matchLabels: {{- include "trialrun.selectorLabels" . | nindent 6 }}
  template:
    metadata:
      labels: {{ merge (include "trialrun.labels" . | fromYaml) .Values.podLabels | toJson }}
      annotations: {{ merge (dict "checksum/settings" (include "trialrun.settings" . | sha256sum)) .Values.podAnnotations | toJson }}
    spec:
      {{- include "trialrun.podSpec" (dict "root" . "program" "main") | nindent 6 }}
