{{- /*
Gives each missing value its default, which `helm upgrade --reuse-values` does not do for keys that are newer than the
last release. Helm renders the deepest folder first, and folders of one depth from z to a, so every other template
sees the result.
*/ -}}
{{- range $path, $default := (.Files.Get "files/defaults.json" | fromJson).defaults -}}
  {{- $keys := splitList "." $path -}}
  {{- $group := $.Values -}}
  {{- range initial $keys -}}
    {{- if not (hasKey $group .) }}{{ $_ := set $group . dict }}{{ end -}}
    {{- $group = get $group . -}}
  {{- end -}}
  {{- if not (hasKey $group (last $keys)) }}{{ $_ := set $group (last $keys) $default }}{{ end -}}
{{- end -}}
