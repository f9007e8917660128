{{- if include "trialrun.validates" . }}
{{ include "trialrun.operatorPolicy" (dict "root" . "suffix" "runs") }}
  matchConstraints:
    resourceRules:
      - { apiGroups: [trialrun.dev], apiVersions: ["*"], resources: [pullrequestruns], operations: [CREATE, UPDATE, DELETE] }
  variables:
    - name: run
      expression: "dyn(request.operation == 'CREATE' ? object : oldObject)"
    - name: isWatched
      expression: >-
        variables.run.metadata.?ownerReferences.orValue([]).exists(owner,
          owner.kind == 'WatchedRepository' && owner.apiVersion.startsWith('trialrun.dev/'))
    - { name: before, expression: dyn(oldObject).metadata }
    - { name: after, expression: dyn(object).metadata }
  validations:
    - expression: variables.isWatched || request.operation == 'UPDATE' && object.spec == oldObject.spec
      reason: Forbidden
      message: The operator may create, delete or change the spec of only a run that a WatchedRepository owns.
    # Or it could make any run a WatchedRepository's, or have Kubernetes collect it.
    - expression: >-
        request.operation != 'UPDATE' ||
        variables.after.?ownerReferences.orValue([]) == variables.before.?ownerReferences.orValue([])
      reason: Forbidden
      message: The operator may not change a run's owners.
    - expression: >-
        request.operation != 'UPDATE' || variables.isWatched ||
        variables.after.?labels.orValue({}) == variables.before.?labels.orValue({}) &&
        variables.after.?finalizers.orValue([]).filter(name, !name.startsWith('trialrun.dev/')) ==
          variables.before.?finalizers.orValue([]).filter(name, !name.startsWith('trialrun.dev/')) &&
        [variables.before, variables.after].all(side, side.?annotations.orValue({}).all(key,
          key.startsWith('trialrun.dev/') || variables.after.?annotations[?key] == variables.before.?annotations[?key]))
      reason: Forbidden
      message: On somebody else's run, the operator may change only the finalizers and annotations of trialrun.dev.
{{- end }}
