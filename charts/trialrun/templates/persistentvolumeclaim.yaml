{{- /* Replicas use no claim. One that exists stays, since it may hold what the bucket has not been given. */ -}}
{{- $exists := lookup "v1" "PersistentVolumeClaim" .Release.Namespace (include "trialrun.name" .) -}}
{{- if and (not .Values.persistence.existingClaim) (or (le (int .Values.replicas) 1) $exists) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ include "trialrun.name" . }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "trialrun.labels" . | nindent 4 }}
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.persistence.storageClassName }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ .Values.persistence.size }}
{{- end }}
