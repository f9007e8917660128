{{- $name := include "trialrun.name" . -}}
{{- $logins := list -}}
{{- range concat .Values.registries.images .Values.registries.packages (list .Values.telemetry) -}}
{{- $logins = append $logins .secret | compact | uniq -}}
{{- end -}}
{{- $secrets := dict "github/token" .Values.github.tokenSecret "github-app/key" .Values.github.app.keySecret "webhook/secret" .Values.webhooks.secret "model/key" .Values.model.keySecret -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "trialrun.labels" . | nindent 4 }}
spec:
  # There is no leader election, so two operators must never run at once.
  replicas: 1
  strategy: { type: Recreate }
  selector:
    matchLabels: {{- include "trialrun.selectorLabels" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "trialrun.podLabels" . | nindent 8 }}
      annotations:
        {{- include "trialrun.podAnnotations" . | nindent 8 }}
        checksum/settings: {{ include "trialrun.settings" . | sha256sum }}
    spec:
      serviceAccountName: {{ $name }}
      enableServiceLinks: false
      {{- include "trialrun.podOptions" . | nindent 6 }}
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
          image: {{ .Values.image.reference | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [node, /app/dist/operator/main.js]
          env:
            - { name: TRIALRUN_SETTINGS_FILE, value: /etc/trialrun/settings/settings.json }
            - { name: TRIALRUN_LOG_LEVEL, value: {{ .Values.logLevel }} }
          ports:
            - { name: evidence, containerPort: 8080 }
            - { name: run-api, containerPort: 8081 }
            - { name: canary, containerPort: 8082 }
            - { name: pull, containerPort: 8083 }
            - { name: preview, containerPort: 8084 }
            - { name: webhook, containerPort: 8085 }
          # Frequent, because sandboxes wait for as long as the Service has no ready pod.
          startupProbe:
            httpGet: { path: /healthz, port: evidence }
            periodSeconds: 1
            failureThreshold: 180
          livenessProbe:
            httpGet: { path: /healthz, port: evidence }
            timeoutSeconds: 10
            failureThreshold: 6
          resources: {{- toYaml .Values.resources | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: settings, mountPath: /etc/trialrun/settings, readOnly: true }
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
          persistentVolumeClaim: { claimName: {{ .Values.persistence.existingClaim | default $name | quote }} }
        - name: settings
          configMap: { name: {{ $name }} }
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
      nodeSelector: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.tolerations }}
      tolerations: {{- toYaml . | nindent 8 }}
      {{- end }}
