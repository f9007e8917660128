# kubectl patch configmap argocd-cm --namespace argocd --patch-file argocd-cm.yaml
data:
  # Argo CD gives a script none of Lua's libraries.
  resource.customizations.health.trialrun.dev_PullRequestRun: |
    local status = obj.status or {}
    if status.observedGeneration ~= obj.metadata.generation then
      return { status = "Progressing", message = "Waiting for the operator." }
    end
    if obj.spec.needsApproval and not status.verdict then
      return { status = "Suspended", message = status.message }
    end
    if not status.verdict then
      return { status = "Progressing", message = status.message }
    end
    local passes = status.verdict == "Passed" or status.verdict == "Skipped"
    return { status = passes and "Healthy" or "Degraded", message = status.verdict .. ": " .. (status.message or "") }
