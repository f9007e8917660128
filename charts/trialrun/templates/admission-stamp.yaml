{{- /* Who last changed what a resource asks for. operator/audit/changed-by.ts reads it. */ -}}
{{- define "trialrun.stampRules" -}}
matchConstraints:
  resourceRules:
    - apiGroups: [trialrun.dev]
      apiVersions: ["*"]
      resources: [pullrequestruns, watchedrepositories]
      operations: [CREATE, UPDATE]
variables:
  - name: given
    expression: dyn(object).metadata.?annotations[?'trialrun.dev/changed-by'].orValue('')
  - name: due
    expression: >-
      request.operation == 'CREATE' || object.spec != oldObject.spec ||
      dyn(object).metadata.?annotations[?'trialrun.dev/rerun'] != dyn(oldObject).metadata.?annotations[?'trialrun.dev/rerun']
      ? dyn(request.userInfo.username)
      : dyn(oldObject).metadata.?annotations[?'trialrun.dev/changed-by'].orValue('')
{{- end -}}

{{- with $apiVersion := include "trialrun.stampApiVersion" . }}
{{- $name := printf "%s-stamp" (include "trialrun.name" $) }}
apiVersion: {{ $apiVersion }}
kind: MutatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}
  labels: {{- include "trialrun.labels" $ | nindent 4 }}
spec: { policyName: {{ $name }} }
---
apiVersion: {{ $apiVersion }}
kind: MutatingAdmissionPolicy
metadata:
  name: {{ $name }}
  labels: {{- include "trialrun.labels" $ | nindent 4 }}
spec:
  failurePolicy: Fail
  # A webhook that comes later may change the spec.
  reinvocationPolicy: IfNeeded
  {{- include "trialrun.stampRules" $ | nindent 2 }}
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: >-
          variables.given == variables.due ? [] :
          variables.due == '' ? [JSONPatch{op: 'remove', path: '/metadata/annotations/trialrun.dev~1changed-by'}] :
          has(object.metadata.annotations)
          ? [JSONPatch{op: 'add', path: '/metadata/annotations/trialrun.dev~1changed-by', value: variables.due}]
          : [JSONPatch{op: 'add', path: '/metadata/annotations', value: {'trialrun.dev/changed-by': variables.due}}]
---
# A cluster can serve the API above with its feature gate off, and then stamps nothing. A false stamp still fails here.
{{ include "trialrun.policy" (dict "root" $ "suffix" "stamp") }}
  {{- include "trialrun.stampRules" $ | nindent 2 }}
  validations:
    - expression: variables.given == '' || variables.given == variables.due
      reason: Forbidden
      message: The annotation trialrun.dev/changed-by names somebody else. Remove it, and try again.
{{- end }}
