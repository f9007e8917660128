{{- $evidence := .Values.evidence -}}
{{- if $evidence.ingress.enabled }}
{{- $host := regexFind "^https?://[^/:]+(:[0-9]+)?/?$" $evidence.publicUrl | urlParse | pluck "hostname" | first -}}
{{- if not $host }}{{ fail "evidence.ingress needs an evidence.publicUrl with no path, such as https://trialrun.acme.example" }}{{ end }}
{{ include "trialrun.ingress" (dict "root" . "suffix" "evidence" "values" $evidence.ingress "host" $host "path" "/" "port" "evidence") }}
{{- end }}
