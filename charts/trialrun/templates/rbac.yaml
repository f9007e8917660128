{{- $name := include "trialrun.name" . -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "trialrun.labels" . | nindent 4 }}
  annotations: {{ toJson .Values.serviceAccount.annotations }}
---
# Across the cluster: nothing on pods or Secrets, and no way to change a namespace's labels.
# The admission policies narrow what it may create and delete.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels: {{- include "trialrun.labels" . | nindent 4 }}
rules:
  - { apiGroups: [trialrun.dev], resources: [pullrequestruns], verbs: [get, list, watch, create, patch, delete] }
  - { apiGroups: [trialrun.dev], resources: [watchedrepositories], verbs: [get, list, watch] }
  - { apiGroups: [trialrun.dev], resources: [pullrequestruns/status, watchedrepositories/status], verbs: [update] }
  - { apiGroups: [""], resources: [events], verbs: [create] }
  - { apiGroups: [""], resources: [namespaces], verbs: [get, list, watch, create, delete] }
  - { apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings], verbs: [create] }
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: [{{ $name }}-sandbox]
    verbs: [bind]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels: {{- include "trialrun.labels" . | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }} }
subjects:
  - { kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace | quote }} }
---
# Bound by the operator itself, in each namespace that it makes.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}-sandbox
  labels: {{- include "trialrun.labels" . | nindent 4 }}
rules:
  - { apiGroups: [""], resources: [pods], verbs: [list, watch, create, delete] }
  - { apiGroups: [""], resources: [limitranges, resourcequotas, secrets, serviceaccounts], verbs: [create] }
  - { apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: [create] }
---
# The operator reads its own Service's address, which it gives to sandboxes.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "trialrun.labels" . | nindent 4 }}
rules:
  - { apiGroups: [""], resources: [services], resourceNames: [{{ $name }}], verbs: [get] }
  {{- if include "trialrun.bucket" . }}
  # Replicas elect their leader. RBAC cannot limit create by name.
  - { apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [{{ $name }}], verbs: [get, update] }
  - { apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create] }
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "trialrun.labels" . | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }} }
subjects:
  - { kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace | quote }} }
