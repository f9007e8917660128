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

{{- define "trialrun.bucket" -}}
{{- dig "s3" "bucket" "" (.Values.storage | default dict) -}}
{{- end -}}

{{/* The operator's settings.json. operator/settings.ts has its schema. */}}
{{- define "trialrun.settings" -}}
{{- $name := include "trialrun.name" . -}}
{{- $url := trimSuffix "/" .Values.github.url -}}
{{- $apiUrl := ternary "https://api.github.com" (printf "%s/api/v3" $url) (eq $url "https://github.com") -}}
{{- if hasSuffix ".ghe.com" $url }}{{ $apiUrl = replace "://" "://api." $url }}{{ end -}}
{{- $ownNamespaceOnly := list (dict "namespaces" (list .Release.Namespace) "repositories" (list (printf "%s/*/*" $url))) -}}
operator:
  namespace: {{ .Release.Namespace | quote }}
  service: {{ $name }}
  serviceAccount: {{ $name }}
  podLabels: {{- include "trialrun.selectorLabels" . | nindent 4 }}
  sandboxClusterRole: {{ $name }}-sandbox
  image: {{ include "trialrun.image" . | quote }}
  imagePullPolicy: {{ .Values.image.pullPolicy }}
  dataDir: /data
  {{- if include "trialrun.bucket" . }}
  lease: {{ $name }}
  {{- end }}
  loginsDir: /etc/trialrun/logins
github:
  url: {{ $url | quote }}
  apiUrl: {{ .Values.github.apiUrl | default $apiUrl | quote }}
  {{- if .Values.github.tokenSecret.name }}
  tokenFile: /etc/trialrun/github/token
  {{- end }}
  {{- with .Values.github.app }}
  {{- if ne (empty .id) (empty .keySecret.name) }}{{ fail "github.app needs both id and keySecret.name" }}{{ end }}
  {{- if and .id $.Values.github.tokenSecret.name }}{{ fail "set github.app or github.tokenSecret, not both" }}{{ end }}
  {{- if .id }}
  {{- /* Helm reads a number as a float, and would print a large one with an exponent. */}}
  app: { id: {{ ternary .id (int64 .id) (kindIs "string" .id) | quote }}, keyFile: /etc/trialrun/github-app/key }
  {{- end }}
  {{- end }}
  {{- if .Values.webhooks.secret.name }}
  webhookSecretFile: /etc/trialrun/webhook/secret
  {{- end }}
evidence: {{ omit .Values.evidence "ingress" (empty .Values.evidence.publicUrl | ternary "publicUrl" "") | toJson }}
policy: {{ set (deepCopy .Values.policy) "access" (.Values.policy.access | default $ownNamespaceOnly) | toJson }}
queue: {{ toJson .Values.queue }}
sandbox: {{ toJson .Values.sandbox }}
{{- $port := int .Values.registries.pullNodePort }}
registries:
  images: {{ toJson .Values.registries.images }}
  packages: {{ toJson .Values.registries.packages }}
  pullHost: {{ .Values.registries.pullHost | default (ternary (printf "localhost:%d" $port) "" (gt $port 0)) | quote }}
mirrors: {{ toJson .Values.mirrors }}
{{- if and .Values.proxy.secret (not .Values.proxy.url) }}{{ fail "proxy.secret needs proxy.url" }}{{ end }}
proxy: {{ toJson .Values.proxy }}
builds: {{ toJson .Values.builds }}
cache: {{ toJson .Values.cache }}
audit: { trustsStamp: {{ ne (include "trialrun.stampApiVersion" .) "" }} }
{{- with .Values.storage.s3 }}
{{- if ne (empty .bucket) (empty .secret) }}{{ fail "storage.s3 needs both bucket and secret" }}{{ end }}
{{- if and .endpoint (not .bucket) }}{{ fail "storage.s3.endpoint needs storage.s3.bucket" }}{{ end }}
{{- $s3 := set (deepCopy .) "endpoint" (.endpoint | default (printf "https://s3.%s.amazonaws.com" .region)) }}
storage: {{ ternary (dict) (dict "s3" $s3) (empty .bucket) | toJson }}
{{- end }}
retention: {{ toJson .Values.retention }}
previews: {{ pick .Values.previews "domain" "scheme" "public" | toJson }}
{{- include "trialrun.signOn" . }}
{{- with .Values.model }}
{{- if and .keySecret.name (not .name) }}{{ fail "model.keySecret needs model.name" }}{{ end }}
{{- if .name }}
{{- $key := ternary (dict) (dict "keyFile" "/etc/trialrun/model/key") (empty .keySecret.name) }}
model: {{ merge $key (omit . "keySecret") | toJson }}
{{- end }}
{{- end }}
{{- with .Values.telemetry }}
{{- if ne (empty .url) (empty .services) }}{{ fail "telemetry needs both url and services" }}{{ end }}
{{- if .url }}
telemetry: {{ ternary (omit . "secret") . (empty .secret) | toJson }}
{{- end }}
{{- end }}
{{- end -}}

{{/* An Ingress for one port of the operator's Service. */}}
{{- define "trialrun.ingress" -}}
{{- $name := include "trialrun.name" .root -}}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ $name }}-{{ .suffix }}
  namespace: {{ .root.Release.Namespace }}
  labels: {{- include "trialrun.labels" .root | nindent 4 }}
  annotations: {{ toJson .values.annotations }}
spec:
  {{- with .values.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if .values.tlsSecret }}
  tls: [{ hosts: [{{ quote .host }}], secretName: {{ quote .values.tlsSecret }} }]
  {{- end }}
  rules:
    - host: {{ quote .host }}
      http:
        paths:
          - { path: {{ .path }}, pathType: Prefix, backend: { service: { name: {{ $name }}, port: { name: {{ .port }} } } } }
{{- end -}}
