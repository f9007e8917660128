{{- $webhooks := .Values.webhooks -}}
{{- with $webhooks.ingress.host }}
{{- if not $webhooks.secret.name }}{{ fail "webhooks.ingress needs webhooks.secret.name" }}{{ end }}
{{ include "trialrun.ingress" (dict "root" $ "suffix" "webhooks" "values" $webhooks.ingress "host" . "path" "/webhooks/github" "port" "webhook") }}
{{- end }}
