apiVersion: v1
kind: Service
metadata:
  name: {{ include "trialrun.name" . }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "trialrun.labels" . | nindent 4 }}
spec:
  selector: {{- include "trialrun.selectorLabels" . | nindent 4 }}
  ports:
    # For people.
    - { name: evidence, port: 8080, targetPort: evidence }
    - { name: preview, port: 8084, targetPort: preview }
    # For GitHub.
    - { name: webhook, port: 8085, targetPort: webhook }
    # For nodes.
    - { name: pull, port: 8083, targetPort: pull }
    # For sandboxes.
    - { name: run-api, port: 8081, targetPort: run-api }
    - { name: canary, port: 8082, targetPort: canary }
{{- with .Values.registries.pullNodePort }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "trialrun.name" $ }}-pull
  namespace: {{ $.Release.Namespace }}
  labels: {{- include "trialrun.labels" $ | nindent 4 }}
spec:
  type: NodePort
  selector: {{- include "trialrun.selectorLabels" $ | nindent 4 }}
  ports: [{ name: pull, port: 8083, targetPort: pull, nodePort: {{ int . }} }]
{{- end }}
