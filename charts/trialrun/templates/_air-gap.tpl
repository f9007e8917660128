{{/* Trialrun's own image, as nodes pull it. operator/air-gap/image-mirror.ts maps a run's images in the same way. */}}
{{- define "trialrun.image" -}}
{{- $reference := .Values.image.reference -}}
{{- $mirror := .Values.mirrors.images -}}
{{- $named := regexFind "^(localhost|[^/]*[.:][^/]*)/" $reference -}}
{{- $path := trimPrefix $named $reference -}}
{{- $host := trimSuffix "/" $named -}}
{{- if has $host (list "" "index.docker.io") }}{{ $host = "docker.io" }}{{ end -}}
{{- if and (eq $host "docker.io") (not (contains "/" $path)) }}{{ $path = printf "library/%s" $path }}{{ end -}}
{{- $ownHosts := list (first (splitList "/" $mirror)) -}}
{{- range .Values.registries.images }}{{ $ownHosts = append $ownHosts .host }}{{ end -}}
{{- if or (not $mirror) (has $host $ownHosts) -}}
{{- $reference -}}
{{- else -}}
{{- printf "%s/%s/%s" $mirror (replace ":" "__" $host) $path -}}
{{- end -}}
{{- end -}}

{{/* With these three, a container's Node trusts the private CA beside its built-in roots. Each is a list's item, or empty. */}}
{{- define "trialrun.privateCA.env" -}}
{{- if or .Values.privateCA.configMap .Values.privateCA.secret -}}
- { name: NODE_EXTRA_CA_CERTS, value: /etc/trialrun/private-ca/ca.crt }
{{- end -}}
{{- end -}}

{{- define "trialrun.privateCA.mount" -}}
{{- if or .Values.privateCA.configMap .Values.privateCA.secret -}}
- { name: private-ca, mountPath: /etc/trialrun/private-ca, readOnly: true }
{{- end -}}
{{- end -}}

{{- define "trialrun.privateCA.volume" -}}
{{- with .Values.privateCA -}}
{{- $items := list (dict "key" .key "path" "ca.crt") | toJson -}}
{{- if and .configMap .secret -}}
{{- fail "set privateCA.configMap or privateCA.secret, not both" -}}
{{- else if .configMap -}}
- { name: private-ca, configMap: { name: {{ quote .configMap }}, items: {{ $items }} } }
{{- else if .secret -}}
- { name: private-ca, secret: { secretName: {{ quote .secret }}, items: {{ $items }} } }
{{- end -}}
{{- end -}}
{{- end -}}
