# The chart fills in the labels that a ServiceMonitor gives this release's metrics.
groups:
  - name: trialrun
    rules:
      - alert: TrialrunHasNoLeader
        expr: absent(trialrun_leader{$release}) or max by (namespace, job) (trialrun_leader{$release}) == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No replica of the operator is at work, or none can be scraped.
          description: Without a leader no run starts or ends. Look at the operator's pods and their logs.

      - alert: TrialrunIsolationNotEnforced
        # increase() misses the first count of a new series, and here one is enough.
        expr: |
          sum by (namespace, job) (
            increase(trialrun_verdicts_total{$release, reason="IsolationNotEnforced"}[30m]) > 0
            or (
              trialrun_verdicts_total{$release, reason="IsolationNotEnforced"} > 0
              unless last_over_time(trialrun_verdicts_total{$release, reason="IsolationNotEnforced"}[1d] offset 30m)
            )
          )
        labels: { severity: critical }
        annotations:
          summary: A run was refused because the cluster did not enforce its NetworkPolicy.
          description: Check the network plugin on the sandboxes' nodes. trialrun doctor --cluster tries a policy there.

      - alert: TrialrunLosesRuns
        expr: |
          (
            sum by (namespace, job) (
              increase(trialrun_verdicts_total{$release, reason=~"SandboxLost|SandboxRefused|StoreUnavailable|InternalError"}[1h])
            ) >= 3
          )
          / sum by (namespace, job) (increase(trialrun_verdicts_total{$release}[1h])) > 0.1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: In the last hour, the platform failed at least three runs and more than a tenth of all.
          description: The message of each is in kubectl get prr -A -o wide.

      - alert: TrialrunQueueStandsStill
        expr: |
          max by (namespace, job) (trialrun_queue_length{$release}) > 0
          unless sum by (namespace, job) (increase(trialrun_queue_wait_seconds_count{$release}[10m])) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: Runs are waiting, and none has been admitted for half an hour.
          description: Kept sandboxes hold their places. Shorten keepFor, or raise queue.maxRuns or queue.maxRunsPerRepository.

      - alert: TrialrunSandboxesStuck
        expr: max by (namespace, job) (trialrun_sandboxes{$release, state="stuck"}) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The namespace of a run does not finish terminating.
          description: The run's status says what blocks it, and so does trialrun doctor --cluster.

      - alert: TrialrunReconcileFails
        expr: sum by (namespace, job) (increase(trialrun_reconcile_errors_total{$release}[10m])) > 0
        for: 20m
        labels: { severity: warning }
        annotations:
          summary: The operator keeps failing to advance a run.
          description: Its log names the run and the error. Check the API server and the store.

      - alert: TrialrunPublishingFails
        expr: sum by (namespace, job) (increase(trialrun_publish_errors_total{$release}[15m])) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: Verdicts keep failing to reach their pull requests.
          description: The Published condition of each run gives the reason. Check the GitHub credentials and rate limit.
