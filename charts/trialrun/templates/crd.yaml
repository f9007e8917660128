{{- /* A template, because Helm never upgrades what is in crds/. Its annotation keeps it on uninstall. */ -}}
{{- if .Values.installCRD }}
{{ .Files.Get "files/pullrequestruns.yaml" }}
{{- end }}
