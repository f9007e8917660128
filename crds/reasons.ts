// What each reason means and what to do about it: the source of docs/reference/reasons.md. The operator's reasons take
// their types from these tables, so a reason that has no entry does not compile.
import type { RunPhase } from "./pull-request-run.ts";
import type { Reason } from "./verdict.ts";

/** Both are Markdown, with links relative to docs/reference. */
export interface Explanation {
  meaning: string;
  cure: string;
}

const needsNothing = (meaning: string): Explanation => ({ meaning, cure: "Nothing." });

export const runReasons: Record<Reason, Explanation> = {
  NothingBroke: {
    meaning: "The app was exercised, and no finding blocks.",
    cure: "Nothing. The report lists what was not reached.",
  },
  NothingChanged: {
    meaning: "Head has the same files as its merge base.",
    cure: "If you expected a change, check the base and the head. To try the app as it stands, use `trialrun review --all`.",
  },
  FilteredOut: {
    meaning: "No changed file is in the `paths` of any service.",
    cure: "If the change should have run, widen `paths` in the base branch's `trialrun.yaml`.",
  },
  BlockingFindings: {
    meaning: "Replays confirmed a failure that the change introduced. In a review, any confirmed failure.",
    cure: "Fix it, and check with `trialrun replay`. If the new behaviour is intended, edit the workflow or [dismiss the finding](../memory.md#dismissals).",
  },
  HeadConfigInvalid: {
    meaning: "The change broke a config that was valid on base.",
    cure: "Correct the lines that the message names.",
  },
  NeitherSideStarts: {
    meaning: "The app fails to install, build or start on both sides.",
    cure: "Read the command's output in the report. Run `trialrun init` and correct [the service's commands](../config.md#services), variables and mocks.",
  },
  NothingExercised: {
    meaning: "No server, program, test or workflow was found to try.",
    cure: "Give `services.web.start` in `trialrun.yaml`, or a workflow with a `run` step.",
  },
  NoChangedCodeRan: {
    meaning: "Nothing failed, but it was [measured](../reach.md#when-a-pass-is-inconclusive) that no changed line ran.",
    cure: "Add a [workflow](../config.md#workflows) or a test that reaches the change, or `users` if it is behind a login.",
  },
  NothingFromBranch: {
    meaning: "No service runs the changed code, as when the app is a published image.",
    cure: "Name the app's service under `compose.app`, or give it commands, a `dockerfile` or [an image of the commit](../images.md#from-ci).",
  },
  DownloadRefused: {
    meaning: "Head did not install or build, after a download from a host that is not allowed.",
    cure: "If you trust the host, list it under `downloads` on the base branch. Locally, `--allow-download` does the same.",
  },
  Unresolved: {
    meaning:
      "A failure on head alone is flaky or unattributed, a workflow does not get to its end on head, or a new workflow fails on both sides.",
    cure: "Read the summary, which names it. Add the [mock](../mocks.md) that is missing, or correct the workflow, and run again.",
  },
  ConfigSuggested: {
    meaning:
      "Detection could not start the app, and [a model](../model.md#a-config-for-an-app-that-does-not-start) found a config that does.",
    cure: "Read the `trialrun.yaml` that the report offers, and commit it.",
  },
  BadUsage: {
    meaning:
      "An option, an argument or a field cannot be used, such as `pullRequest` for a repository that is not on `github.url`.",
    cure: "Correct what the message names. On another git host, give `head` and `base` in place of `pullRequest`.",
  },
  InvalidConfig: {
    meaning: "`trialrun.yaml`, `--config` or `spec.config` has mistakes that the change did not bring.",
    cure: "The message lists each one. Correct them by [the reference](config.md).",
  },
  InvalidCompose: {
    meaning: "The [compose file](../compose.md) has a mistake, or a key that is refused, such as `privileged`.",
    cure: "Correct the lines that the message names, or list the service under `compose.skip`.",
  },
  NeedsCluster: {
    meaning: "In a local run, a service runs an image, or two services share a port.",
    cure: "Pass `--cluster`. Or give the service a `start` command, a preset or another port, or list it under `compose.skip`.",
  },
  RepositoryNotFound: {
    meaning:
      "The repository does not exist, has moved, or may not be read. Locally, the folder is not in a git repository.",
    cure: "Check the URL or the folder, and that the App or the token may read the repository.",
  },
  RepositoryNotAllowed: {
    meaning: "`policy.access` has no rule for this namespace and repository.",
    cure: "Ask the administrator to [add one](../operator.md#who-may-run-what).",
  },
  RepositoryRefused: {
    meaning: "A commit is past [a limit](../limits.md), or has a path that git would not check out, such as `..`.",
    cure: "Remove what the message names from the commit. These limits are not settings.",
  },
  PullRequestNotFound: {
    meaning: "The repository has no pull request with that number.",
    cure: "Check `pullRequest` or `--pr`, and which repository it belongs to.",
  },
  CommitNotFound: {
    meaning: "The head or the base names no commit.",
    cure: "Check its spelling, and push or fetch it. A resource needs all 40 characters of a SHA.",
  },
  NoMergeBase: {
    meaning: "Head and base have no commit in common, or a shallow clone lacks it.",
    cure: "Name another base, or fetch more history with the command in the message.",
  },
  ImageNotFound: {
    meaning:
      "The registry does not show the image to this run, or a pull failed other than by a rate limit or a server error.",
    cure: "Check the image's name. A private one needs [a login](../images.md#for-administrators), which forks do not get.",
  },
  ImageNeverCame: {
    meaning: "CI did not push a commit's image within `timeouts.image`, or this run may not read it.",
    cure: "Have CI [push an image](../images.md#from-ci) for both the head and the merge base, or raise the timeout.",
  },
  ImageNotAllowed: {
    meaning: "The policy does not allow a service's image, its registry's address, or root.",
    cure: "Use another image, or ask the administrator to change the [Helm value](../helm-values.md) that the message names.",
  },
  BuildsNotAllowed: {
    meaning: "A service has a `dockerfile` and builds are not set up, or the registry refused the push.",
    cure: "Ask the administrator to [set `builds.repository`](../images.md#for-administrators), its login, and `baseline` for the repository.",
  },
  ResourcesNotAllowed: {
    meaning: "The run asks for more than the policy allows, or its report is past [its limit](../limits.md).",
    cure: "Lower the service's `resources`, or ask the administrator to raise the limit that the message names.",
  },
  IsolationNotEnforced: {
    meaning: "A pod reached a port that its NetworkPolicy forbids, so the cluster does not enforce policies.",
    cure: "Use a network plugin that does, and check it with `trialrun doctor --cluster`.",
  },
  IsolationRequired: {
    meaning: "`--head` or `--pr` would run code on this machine, and bubblewrap does not work.",
    cure: "Install bubblewrap or use `--cluster`. If you trust the code, pass `--no-isolation`.",
  },
  MissingTool: {
    meaning: "A program is not installed, such as git, Chromium or a preset's server.",
    cure: "Install the one that the message names. `trialrun doctor` lists what else is missing.",
  },
  PresetFailed: {
    meaning: "A [database preset](../databases.md) did not start.",
    cure: "Read its output in the message, and check the preset's `image`, `env` and `resources`.",
  },
  SideOutOfMemory: {
    meaning:
      "The kernel killed a service's whole container, so the run cannot tell whose fault it is. The message names the side.",
    cure: "Raise the service's `resources.memory`.",
  },
  SandboxRefused: {
    meaning:
      "The cluster refused a part of the sandbox, as by an admission rule or a missing RuntimeClass, or is not set up for the run.",
    cure: "Give the message to the administrator. `trialrun doctor --cluster` finds the usual causes.",
  },
  SandboxLost: {
    meaning:
      "A part of the sandbox ended, or a build failed while a download host was down. In a cluster, it happened in two attempts in a row.",
    cure: "Run again. If it repeats, look for evictions and outages. The `AttemptVoided` event tells of the first loss.",
  },
  StoreUnavailable: {
    meaning: "The operator's volume or bucket could not be reached when the run's time ran out.",
    cure: "Repair [the store](../storage.md#when-the-store-is-away), and run again.",
  },
  TimedOut: {
    meaning: "The attempt outlasted `spec.timeout`. The message says what it was last waiting for.",
    cure: "If that was a pod, check that the nodes have room. Otherwise raise `spec.timeout` or lower `timeouts.explore`.",
  },
  Interrupted: {
    meaning:
      "The run was stopped before its verdict: by a signal, by deleting the resource, or by uninstalling the chart.",
    cure: "Run again.",
  },
  InternalError: {
    meaning: "Trialrun itself failed.",
    cure: "Report it with the message. Locally, `TRIALRUN_LOG_LEVEL=debug` adds the stack.",
  },
};

/** Of a run's conditions, besides its phase and the reason for its verdict. */
export const conditionReasons = {
  Queued: {
    meaning: "`Reconciling`: the run waits for a place.",
    cure: "Wait, or raise the limit of [the queue](../reliability.md#the-queue) that the message names.",
  },
  NotChecked: needsNothing("`Isolated` is `Unknown`: no pod has completed the isolation check."),
  PolicyHolds: needsNothing("`Isolated`: every pod that has completed the check has passed it."),
  NotYetPosted: needsNothing("`Published` is `Unknown`: the verdict is not on the pull request yet."),
  Posted: needsNothing("`Published`: the verdict is on the pull request."),
  Retrying: {
    meaning: "`Published` is `False`: GitHub is down, its rate limit is spent, or a permission is missing.",
    cure: "Posting is [tried again](../github.md#when-it-is-posted) by itself. After a 403, grant [the permissions](../github.md#an-app-or-a-token).",
  },
  Refused: {
    meaning: "`Published` is `False`: GitHub refused the request in a way that asking again would not change.",
    cure: "Read its answer in the message. Check that the token is valid and can see the repository, and run again.",
  },
  NoCommit: {
    meaning: "`Published` is `False`: the run ended before it had a commit to report on.",
    cure: "Follow the cure for the run's own reason.",
  },
  Superseded: {
    meaning: "`Published` is `False`: the pull request has another head or base by now.",
    cure: "Run its present head. A `WatchedRepository` does so by itself.",
  },
  Duplicate: {
    meaning: "`Published` is `False`: another run reports on the same pull request and commit.",
    cure: "Read that run's result, or run this one again to have it take over.",
  },
  NamespaceNotRemoved: {
    meaning: "`SandboxStuck`: a namespace of the run [does not finish terminating](../reliability.md#namespaces).",
    cure: "Remove what the message says is blocking it, such as another controller's finalizer.",
  },
} satisfies Record<string, Explanation>;
export type ConditionReason = keyof typeof conditionReasons | RunPhase | Reason;

/** Of a run's events, besides the reason for its verdict. */
export const eventReasons = {
  Admitted: needsNothing("An attempt has started."),
  Queued: needsNothing("The run has begun to wait for a place."),
  Provisioning: needsNothing("The attempt has its namespace, which the message names."),
  AttemptVoided: {
    meaning: "The sandbox was lost, and the attempt starts once more on the same commits.",
    cure: "If it is frequent, look into the cause that the message names.",
  },
  NotPublished: { meaning: "Nothing was posted.", cure: "Follow the cure for the reason of `Published`." },
  SandboxStuck: { meaning: "A namespace does not go.", cure: "Follow the cure for `NamespaceNotRemoved`." },
} satisfies Record<string, Explanation>;
export type EventReason = keyof typeof eventReasons | Reason;

export const watchReasons = {
  Watching: needsNothing("It polls the repository. This is the only reason with which `Ready` is `True`."),
  Suspended: { meaning: "`spec.suspend` is set.", cure: "Unset it to go on." },
  GitHubUnavailable: {
    meaning: "The last poll failed, and the next will try again.",
    cure: "If it lasts, check the operator's way to `github.url`, and the rate limit.",
  },
  RepositoryNotFound: {
    meaning: "The repository does not exist, has moved, or may not be read.",
    cure: "Check the URL and the token. For a new URL, make another `WatchedRepository`.",
  },
  RepositoryNotAllowed: runReasons.RepositoryNotAllowed,
  AppNotInstalled: { meaning: "The GitHub App is not installed on the repository.", cure: "Install it there." },
  NotOnGitHub: {
    meaning: "The repository is not on `github.url`.",
    cure: "Set that Helm value, or apply [a run with `head` and `base`](../github.md#other-git-hosts).",
  },
  InvalidConfig: { meaning: "`spec.run.config` has mistakes.", cure: runReasons.InvalidConfig.cure },
} satisfies Record<string, Explanation>;
export type WatchReason = keyof typeof watchReasons;
