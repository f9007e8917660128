{{/* Not the operator's labels, or its Service would send these pods its traffic. */}}
{{- define "trialrun.testLabels" -}}
app.kubernetes.io/name: trialrun-test
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}
