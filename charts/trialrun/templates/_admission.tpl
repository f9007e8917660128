{{/* Not empty where the validating policies are rendered. Their API is v1 from Kubernetes 1.30. */}}
{{- define "trialrun.validates" -}}
{{- if and .Values.admissionPolicy.enabled (semverCompare ">=1.30.0-0" .Capabilities.KubeVersion.Version) }}true{{ end -}}
{{- end -}}

{{/* The API version of the policy that stamps who changed a resource. Empty where there is none. */}}
{{- define "trialrun.stampApiVersion" -}}
{{- if include "trialrun.validates" . -}}
{{- if .Capabilities.APIVersions.Has "admissionregistration.k8s.io/v1/MutatingAdmissionPolicy" -}}
admissionregistration.k8s.io/v1
{{- else if .Capabilities.APIVersions.Has "admissionregistration.k8s.io/v1beta1/MutatingAdmissionPolicy" -}}
admissionregistration.k8s.io/v1beta1
{{- end -}}
{{- end -}}
{{- end -}}

{{/* A validating policy's binding, and the policy up to the first field of its spec. */}}
{{- define "trialrun.policy" -}}
{{- $name := printf "%s-%s" (include "trialrun.name" .root) .suffix -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}
  labels: {{- include "trialrun.labels" .root | nindent 4 }}
spec: { policyName: {{ $name }}, validationActions: [Deny] }
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}
  labels: {{- include "trialrun.labels" .root | nindent 4 }}
spec:
  failurePolicy: Fail
{{- end -}}

{{/* The same, for a policy that judges the operator's requests and nobody else's. */}}
{{- define "trialrun.operatorPolicy" -}}
{{ include "trialrun.policy" . }}
  matchConditions:
    - name: is-the-operator
      expression: request.userInfo.username == 'system:serviceaccount:{{ .root.Release.Namespace }}:{{ include "trialrun.name" .root }}'
{{- end -}}

{{/* CEL: whether the namespace in the named variable is a sandbox, as operator/manifests/sandbox.ts makes them. */}}
{{- define "trialrun.isSandbox" -}}
{{ . }}.metadata.name.matches('^trialrun-[a-z0-9-]{1,28}-[a-f0-9]{12}-[0-9]+(-build)?$') && {{ . }}.metadata.?labels[?'app.kubernetes.io/managed-by'].orValue('') == 'trialrun' && {{ . }}.metadata.?labels[?'trialrun.dev/run-uid'].orValue('') != ''
{{- end -}}
