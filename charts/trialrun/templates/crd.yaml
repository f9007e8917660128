{{- /* A template, because Helm never upgrades what is in crds/. An annotation keeps them on uninstall. */ -}}
{{- if .Values.installCRD }}
{{ .Files.Get "files/pullrequestruns.yaml" }}
---
{{ .Files.Get "files/watchedrepositories.yaml" }}
{{- end }}
