# One object for each pull request. A push rewrites its head, which replaces the attempt in progress.
apiVersion: trialrun.dev/v1alpha1
kind: PullRequestRun
metadata:
  name: {{ .Release.Name }}
spec:
  repository: {{ required "repository is not set" .Values.repository | quote }}
  pullRequest: {{ required "pullRequest is not set" .Values.pullRequest | int }}
  head: {{ required "head is not set" .Values.head | quote }}
