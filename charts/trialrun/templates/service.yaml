apiVersion: v1
kind: Service
metadata:
  name: {{ include "trialrun.name" . }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "trialrun.labels" . | nindent 4 }}
spec:
  selector: {{- include "trialrun.selectorLabels" . | nindent 4 }}
  ports:
    # The only port that is meant for people. The other two are for sandboxes.
    - { name: evidence, port: 8080, targetPort: evidence }
    - { name: run-api, port: 8081, targetPort: run-api }
    - { name: canary, port: 8082, targetPort: canary }
