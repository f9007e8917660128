{{/* The operator's pod. The uninstall hook takes its place, and so needs all that it has. */}}
{{- define "trialrun.podSpec" -}}
{{- $program := .program -}}
{{- $isHook := ne $program "main" -}}
{{- with .root -}}
{{- $name := include "trialrun.name" . -}}
{{- $logins := list -}}
{{- range concat .Values.registries.images .Values.registries.packages (list .Values.telemetry .Values.storage.s3 .Values.proxy) -}}
{{- $logins = append $logins .secret | compact | uniq -}}
{{- end -}}
{{- $secrets := dict "github/token" .Values.github.tokenSecret "github-app/key" .Values.github.app.keySecret "webhook/secret" .Values.webhooks.secret "model/key" .Values.model.keySecret -}}
{{- $_ := set $secrets "sign-on/client-secret" .Values.signOn.clientSecret -}}
serviceAccountName: {{ $name }}
enableServiceLinks: false
{{- include "trialrun.podOptions" (dict "root" . "isHook" $isHook) }}
terminationGracePeriodSeconds: 10
securityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: { type: RuntimeDefault }
containers:
  - name: operator
    image: {{ include "trialrun.image" . | quote }}
    imagePullPolicy: {{ .Values.image.pullPolicy }}
    command: [node, /app/dist/operator/{{ $program }}.js]
    env:
      - { name: TRIALRUN_SETTINGS_FILE, value: /etc/trialrun/settings/settings.json }
      - { name: TRIALRUN_LOG_LEVEL, value: {{ .Values.logLevel }} }
      - { name: TRIALRUN_POD_NAME, valueFrom: { fieldRef: { fieldPath: metadata.name } } }
      - { name: TRIALRUN_POD_IP, valueFrom: { fieldRef: { fieldPath: status.podIP } } }
      {{- include "trialrun.privateCA.env" . | nindent 6 }}
    {{- if not $isHook }}
    ports:
      - { name: evidence, containerPort: 8080 }
      - { name: run-api, containerPort: 8081 }
      - { name: canary, containerPort: 8082 }
      - { name: pull, containerPort: 8083 }
      - { name: preview, containerPort: 8084 }
      - { name: webhook, containerPort: 8085 }
      - { name: metrics, containerPort: 8086 }
    # Frequent, because sandboxes wait for as long as the Service has no ready pod.
    startupProbe:
      httpGet: { path: /healthz, port: metrics }
      periodSeconds: 1
      failureThreshold: 180
    readinessProbe:
      httpGet: { path: /readyz, port: metrics }
      periodSeconds: 1
      timeoutSeconds: 5
      failureThreshold: 30
    livenessProbe:
      httpGet: { path: /healthz, port: metrics }
      timeoutSeconds: 10
      failureThreshold: 6
    {{- end }}
    resources: {{- toYaml .Values.resources | nindent 6 }}
    terminationMessagePolicy: FallbackToLogsOnError
    securityContext:
      allowPrivilegeEscalation: false
      readOnlyRootFilesystem: true
      capabilities: { drop: [ALL] }
    volumeMounts:
      - { name: data, mountPath: /data }
      - { name: settings, mountPath: /etc/trialrun/settings, readOnly: true }
      {{- include "trialrun.privateCA.mount" . | nindent 6 }}
      {{- range $path, $secret := $secrets }}
      {{- if $secret.name }}
      - { name: {{ dir $path }}, mountPath: /etc/trialrun/{{ dir $path }}, readOnly: true }
      {{- end }}
      {{- end }}
      {{- range $index, $secret := $logins }}
      - { name: login-{{ $index }}, mountPath: /etc/trialrun/logins/{{ $secret }}, readOnly: true }
      {{- end }}
volumes:
  - name: data
    {{- if or (gt (int .Values.replicas) 1) (eq $program "uninstall/stop") }}
    emptyDir: {}
    {{- else }}
    persistentVolumeClaim: { claimName: {{ .Values.persistence.existingClaim | default $name | quote }} }
    {{- end }}
  - name: settings
    configMap: { name: {{ $name }} }
  {{- include "trialrun.privateCA.volume" . | nindent 2 }}
  {{- range $path, $secret := $secrets }}
  {{- if $secret.name }}
  - name: {{ dir $path }}
    secret:
      secretName: {{ quote $secret.name }}
      items: [{ key: {{ quote $secret.key }}, path: {{ base $path }} }]
  {{- end }}
  {{- end }}
  {{- range $index, $secret := $logins }}
  - name: login-{{ $index }}
    secret: { secretName: {{ quote $secret }} }
  {{- end }}
{{- with .Values.nodeSelector }}
nodeSelector: {{- toYaml . | nindent 2 }}
{{- end }}
{{- with .Values.tolerations }}
tolerations: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
{{- end -}}
