{{- if include "trialrun.validates" . }}
{{- $levels := list "restricted" }}
{{- range .Values.policy.access }}{{ if .baseline }}{{ $levels = list "restricted" "baseline" }}{{ end }}{{ end }}
{{- $buildLevels := ternary (append $levels "privileged") $levels (and .Values.builds.unconfined (has "baseline" $levels)) }}
# RBAC cannot limit namespaces by name or label.
{{ include "trialrun.operatorPolicy" (dict "root" . "suffix" "namespaces") }}
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [namespaces, namespaces/status, namespaces/finalize]
        operations: [CREATE, UPDATE, DELETE]
  variables:
    - name: target
      expression: "request.operation == 'DELETE' ? oldObject : object"
    - name: levels
      expression: >-
        object.metadata.name.endsWith('-build') ? {{ toJson $buildLevels }} : {{ toJson $levels }}
  validations:
    - expression: request.operation != 'UPDATE'
      reason: Forbidden
      message: The operator may not change a namespace.
    - expression: {{ include "trialrun.isSandbox" "variables.target" | quote }}
      reason: Forbidden
      message: The operator may create and delete only namespaces with a sandbox's name and labels.
    # An old version of a level lacks the later checks.
    - expression: >-
        request.operation != 'CREATE' ||
        object.metadata.?labels[?'pod-security.kubernetes.io/enforce'].orValue('') in variables.levels &&
        object.metadata.?labels[?'pod-security.kubernetes.io/enforce-version'].orValue('latest') == 'latest'
      reason: Forbidden
      message: A sandbox needs the latest version of a Pod Security level that the Helm values policy.access and builds.unconfined allow.
---
# For everybody. A backup may still be restored, since that creates the namespace, and the label may be taken off.
{{ include "trialrun.policy" (dict "root" . "suffix" "ownership") }}
  matchConstraints:
    objectSelector:
      matchExpressions: [{ key: trialrun.dev/run-uid, operator: Exists }]
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [namespaces, namespaces/status, namespaces/finalize]
        operations: [UPDATE]
  variables:
    - name: owner
      expression: object.metadata.?labels[?'trialrun.dev/run-uid']
  validations:
    - expression: "!variables.owner.hasValue() || variables.owner == oldObject.metadata.?labels[?'trialrun.dev/run-uid']"
      reason: Forbidden
      message: The label trialrun.dev/run-uid hands a namespace to Trialrun, which deletes it. It cannot be added or changed.
{{- end }}
