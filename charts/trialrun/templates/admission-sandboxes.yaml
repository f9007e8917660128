{{- if include "trialrun.validates" . }}
{{- $name := include "trialrun.name" . }}
{{ include "trialrun.operatorPolicy" (dict "root" . "suffix" "sandboxes") }}
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [limitranges, pods, resourcequotas, secrets, serviceaccounts]
        operations: [CREATE]
      - { apiGroups: [networking.k8s.io], apiVersions: [v1], resources: [networkpolicies], operations: [CREATE] }
      - { apiGroups: [rbac.authorization.k8s.io], apiVersions: [v1], resources: [rolebindings], operations: [CREATE] }
  validations:
    - expression: {{ include "trialrun.isSandbox" "namespaceObject" | quote }}
      reason: Forbidden
      message: The operator may create this only in a sandbox.
    # RBAC alone lets it bind any role whose rights it has, for anybody.
    - expression: >-
        request.resource.resource != 'rolebindings' ||
        dyn(object).roleRef.kind == 'ClusterRole' && dyn(object).roleRef.name == '{{ $name }}-sandbox' &&
        dyn(object).?subjects.orValue([]).all(subject,
          subject.kind == 'ServiceAccount' && subject.name == '{{ $name }}' &&
          subject.?namespace.orValue('') == '{{ .Release.Namespace }}')
      reason: Forbidden
      message: The operator may bind only the sandbox role, and only to itself.
    # Kubernetes would fill a Secret of the type service-account-token with a token.
    - expression: request.resource.resource != 'secrets' || dyn(object).type == 'Opaque'
      reason: Forbidden
      message: The operator may create only Opaque Secrets.
---
# It holds whatever the namespace's Pod Security level, which is privileged for unconfined builders.
{{ include "trialrun.operatorPolicy" (dict "root" . "suffix" "pods") }}
  matchConstraints:
    resourceRules:
      - { apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE] }
  variables:
    - name: containers
      expression: object.spec.containers + object.spec.?initContainers.orValue([])
    - name: contexts
      expression: >-
        variables.containers.filter(each, has(each.securityContext)).map(each, dyn(each.securityContext)) +
        (has(object.spec.securityContext) ? [dyn(object.spec.securityContext)] : [])
    - name: pool
      expression: {{ toJson .Values.sandbox.nodeSelector | quote }}
  validations:
    - expression: object.spec.serviceAccountName == 'sandbox' && !object.spec.?automountServiceAccountToken.orValue(true)
      reason: Forbidden
      message: A sandbox's pod must use the service account sandbox, and no token.
    - expression: >-
        object.spec.?volumes.orValue([]).all(each,
          has(each.emptyDir) || has(each.secret) || has(each.configMap) || has(each.downwardAPI))
      reason: Forbidden
      message: A sandbox's pod may have only emptyDir, secret, configMap and downwardAPI volumes.
    {{- with .Values.sandbox.runtimeClassName }}
    - expression: {{ printf "object.spec.?runtimeClassName.orValue('') == %s" (toJson .) | quote }}
      reason: Forbidden
      message: A sandbox's pod must use the RuntimeClass of the Helm value sandbox.runtimeClassName.
    {{- end }}
    - expression: >-
        !has(object.spec.nodeName) &&
        variables.pool.all(key, object.spec.?nodeSelector[?key] == optional.of(variables.pool[key]))
      reason: Forbidden
      message: A sandbox's pod must be scheduled, and within the Helm value sandbox.nodeSelector.
    - expression: >-
        !object.spec.?hostNetwork.orValue(false) && !object.spec.?hostPID.orValue(false) &&
        !object.spec.?hostIPC.orValue(false) &&
        variables.containers.all(each, each.?ports.orValue([]).all(port, port.?hostPort.orValue(0) == 0))
      reason: Forbidden
      message: A sandbox's pod may not share its node's namespaces or ports.
    - expression: >-
        variables.contexts.all(each,
          !each.?privileged.orValue(false) && !each.?windowsOptions.?hostProcess.orValue(false) &&
          each.?procMount.orValue('Default') == 'Default' &&
          each.?seLinuxOptions.?type.orValue('container_t') == 'container_t' &&
          each.?sysctls.orValue([]).all(sysctl, sysctl.name == 'net.ipv4.ip_unprivileged_port_start') &&
          each.?capabilities.?add.orValue([]).all(capability, capability in [
            'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'NET_BIND_SERVICE', 'SETFCAP', 'SETGID', 'SETUID',
            'SYS_CHROOT']))
      reason: Forbidden
      message: A sandbox's pod may not be privileged, or have more capabilities than an image needs to run as root.
{{- end }}
