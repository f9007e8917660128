{{- $name := include "trialrun.name" . -}}
{{- define "trialrun.uninstallMetadata" -}}
name: {{ include "trialrun.name" .root }}-{{ .name | default "uninstall" }}
namespace: {{ .root.Release.Namespace }}
labels: {{- include "trialrun.labels" .root | nindent 2 }}
annotations:
  helm.sh/hook: pre-delete
  helm.sh/hook-weight: {{ quote .weight }}
  helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
{{- end -}}
# These two exist only while the chart is being removed. They let a Job stop the operator.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "trialrun.uninstallMetadata" (dict "root" . "weight" 0) | nindent 2 }}
rules:
  - { apiGroups: [apps], resources: [deployments/scale], resourceNames: [{{ $name }}], verbs: [get, patch] }
  - { apiGroups: [""], resources: [pods], verbs: [list] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- include "trialrun.uninstallMetadata" (dict "root" . "weight" 1) | nindent 2 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}-uninstall }
subjects:
  - { kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace | quote }} }
{{- /* The second ends the runs in progress, closes their checks, and removes every sandbox and finalizer. */}}
{{- range $index, $step := list "stop" "release" }}
---
apiVersion: batch/v1
kind: Job
metadata: {{- include "trialrun.uninstallMetadata" (dict "root" $ "name" $step "weight" (add 2 $index)) | nindent 2 }}
spec:
  backoffLimit: 1
  activeDeadlineSeconds: 280
  template:
    metadata:
      # Not the operator's labels, or its Service would send calls here.
      labels: {{ merge (dict "app.kubernetes.io/name" "trialrun-uninstall" "app.kubernetes.io/instance" $.Release.Name) $.Values.podLabels | toJson }}
      annotations: {{ toJson $.Values.podAnnotations }}
    spec:
      restartPolicy: Never
      {{- include "trialrun.podSpec" (dict "root" $ "program" (print "uninstall/" $step)) | nindent 6 }}
{{- end }}
