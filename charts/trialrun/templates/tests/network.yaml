{{- /*
Two pods that differ only in their policy. The open one must reach /healthz and the canary. It is the control for the
confined one, which must reach /healthz and not the canary.
*/ -}}
{{- $name := include "trialrun.name" . -}}
{{- $operator := (include "trialrun.settings" . | fromYaml).operator -}}
{{- range $index, $role := list "open" "confined" }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $name }}-test-{{ $role }}
  namespace: {{ $.Release.Namespace }}
  labels: {{- include "trialrun.testLabels" $ | nindent 4 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-weight: "-1"
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded,hook-failed
spec:
  podSelector:
    matchLabels:
      {{- include "trialrun.testLabels" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $role }}
  policyTypes: [Ingress, Egress]
  egress:
    - to:
        - podSelector:
            matchLabels: {{- include "trialrun.selectorLabels" $ | nindent 14 }}
      ports:
        - { protocol: TCP, port: 8080 }
        {{- if eq $role "open" }}
        - { protocol: TCP, port: 8082 }
        {{- end }}
---
apiVersion: v1
kind: Pod
metadata:
  name: {{ $name }}-test-{{ $role }}
  namespace: {{ $.Release.Namespace }}
  labels:
    {{- include "trialrun.testLabels" $ | nindent 4 }}
    app.kubernetes.io/component: {{ $role }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-weight: {{ quote $index }}
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded,hook-failed
    helm.sh/hook-output-log-policy: hook-failed
spec:
  restartPolicy: Never
  activeDeadlineSeconds: 240
  automountServiceAccountToken: false
  # The policies leave no way to DNS, so the Service's address comes from the kubelet's variables.
  enableServiceLinks: true
  imagePullSecrets: {{ toJson $.Values.imagePullSecrets }}
  nodeSelector: {{ toJson $.Values.nodeSelector }}
  tolerations: {{ toJson $.Values.tolerations }}
  affinity: {{ pick $.Values.affinity "nodeAffinity" | toJson }}
  securityContext:
    runAsNonRoot: true
    runAsUser: 1000
    runAsGroup: 1000
    seccompProfile: { type: RuntimeDefault }
  containers:
    - name: test
      image: {{ quote $operator.image }}
      imagePullPolicy: {{ $operator.imagePullPolicy }}
      command: [node, /app/dist/runner/isolation/helm-test.js, {{ $role }}]
      env:
        - { name: TRIALRUN_CANARY, value: "$({{ $name | upper | replace "-" "_" }}_SERVICE_HOST):8082" }
        - { name: TRIALRUN_HEALTH_PORT, value: "8080" }
      resources:
        requests: { cpu: 10m, memory: 64Mi }
        limits: { cpu: "1", memory: 128Mi }
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: { drop: [ALL] }
{{- end }}
