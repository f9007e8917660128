{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "trialrun.name" . }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "trialrun.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "trialrun.selectorLabels" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    # The canary offers nothing. If this policy blocked it, even for a moment, it would pass for a sandbox's own.
    - ports: [{ protocol: TCP, port: 8082 }]
    - from: [{ namespaceSelector: { matchExpressions: [{ key: trialrun.dev/run-uid, operator: Exists }] } }]
      ports: [{ protocol: TCP, port: 8081 }]
    # Replicas forward to their leader.
    - from:
        - podSelector:
            matchLabels: {{- include "trialrun.selectorLabels" . | nindent 14 }}
    {{- range $name, $port := dict "evidence" 8080 "pull" 8083 "preview" 8084 "webhook" 8085 "metrics" 8086 }}
    - ports: [{ protocol: TCP, port: {{ $port }} }]
      {{- with get $.Values.networkPolicy.from $name }}
      from: {{ toJson . }}
      {{- end }}
    {{- end }}
    # For helm test.
    - from:
        - podSelector:
            matchLabels: {{- include "trialrun.testLabels" . | nindent 14 }}
      ports: [{ protocol: TCP, port: 8080 }]
{{- end }}
