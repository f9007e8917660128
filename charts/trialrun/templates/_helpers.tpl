{{- define "trialrun.name" -}}
{{- ternary .Release.Name (printf "%s-trialrun" .Release.Name) (contains "trialrun" .Release.Name) | trunc 50 | trimSuffix "-" -}}
{{- end -}}

{{- define "trialrun.selectorLabels" -}}
app.kubernetes.io/name: trialrun
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "trialrun.labels" -}}
{{ include "trialrun.selectorLabels" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{/* The operator's settings.json. operator/settings.ts has its schema. */}}
{{- define "trialrun.settings" -}}
{{- $name := include "trialrun.name" . -}}
{{- $url := trimSuffix "/" .Values.github.url -}}
{{- $apiUrl := ternary "https://api.github.com" (printf "%s/api/v3" $url) (eq $url "https://github.com") -}}
{{- $ownNamespaceOnly := list (dict "namespaces" (list .Release.Namespace) "repositories" (list (printf "%s/*/*" $url))) -}}
operator:
  namespace: {{ .Release.Namespace | quote }}
  service: {{ $name }}
  serviceAccount: {{ $name }}
  podLabels: {{- include "trialrun.selectorLabels" . | nindent 4 }}
  sandboxClusterRole: {{ $name }}-sandbox
  image: {{ .Values.image.reference | quote }}
  imagePullPolicy: {{ .Values.image.pullPolicy }}
  dataDir: /data
  loginsDir: /etc/trialrun/logins
github:
  url: {{ $url | quote }}
  apiUrl: {{ .Values.github.apiUrl | default $apiUrl | quote }}
  {{- if .Values.github.tokenSecret.name }}
  tokenFile: /etc/trialrun/github/token
  {{- end }}
evidence: {{ ternary .Values.evidence dict (ne .Values.evidence.publicUrl "") | toJson }}
policy: {{ set (deepCopy .Values.policy) "access" (.Values.policy.access | default $ownNamespaceOnly) | toJson }}
sandbox: {{ toJson .Values.sandbox }}
{{- $port := int .Values.registries.pullNodePort }}
registries:
  images: {{ toJson .Values.registries.images }}
  packages: {{ toJson .Values.registries.packages }}
  pullHost: {{ .Values.registries.pullHost | default (ternary (printf "localhost:%d" $port) "" (gt $port 0)) | quote }}
builds: {{ toJson .Values.builds }}
cache: {{ toJson .Values.cache }}
previews: {{ pick .Values.previews "domain" "scheme" "public" | toJson }}
{{- end -}}
