{{/* The settings' signOn. Values that would leave open what looks guarded are refused. */}}
{{- define "trialrun.signOn" -}}
{{- with .Values.signOn }}
{{- if .issuer }}
{{- if not .clientId }}{{ fail "signOn.issuer needs signOn.clientId" }}{{ end }}
{{- if not $.Values.evidence.publicUrl }}{{ fail "signOn.issuer needs evidence.publicUrl, to which the provider sends people back" }}{{ end }}
{{- if $.Values.previews.public }}{{ fail "set signOn.issuer or previews.public, not both: with sign-on, every preview asks for it" }}{{ end }}
{{- $secret := ternary (dict) (dict "clientSecretFile" "/etc/trialrun/sign-on/client-secret") (empty .clientSecret.name) }}
signOn: {{ merge $secret (omit . "clientSecret") | toJson }}
{{- else if or .clientId .clientSecret.name .access .auditors }}
{{- fail "signOn needs signOn.issuer: without it, links open for anyone who has them" }}
{{- end }}
{{- end }}
{{- end -}}
