export const exitCodes = { Passed: 0, Skipped: 0, Failed: 1, Inconclusive: 2, Error: 3 } as const;
export type Verdict = keyof typeof exitCodes;

export const passes = (verdict: Verdict): boolean => exitCodes[verdict] === 0;

/** Every way in which a run can end. Each reason implies its verdict. */
export const reasons = {
  NothingBroke: "Passed",
  NothingChanged: "Skipped",
  FilteredOut: "Skipped",
  BlockingFindings: "Failed",
  HeadConfigInvalid: "Failed",
  NeitherSideStarts: "Inconclusive",
  NothingExercised: "Inconclusive",
  NoChangedCodeRan: "Inconclusive",
  NothingFromBranch: "Inconclusive",
  DownloadRefused: "Inconclusive",
  Unresolved: "Inconclusive",
  ConfigSuggested: "Inconclusive",
  BadUsage: "Error",
  InvalidConfig: "Error",
  InvalidCompose: "Error",
  NeedsCluster: "Error",
  RepositoryNotFound: "Error",
  RepositoryNotAllowed: "Error",
  RepositoryRefused: "Error",
  PullRequestNotFound: "Error",
  CommitNotFound: "Error",
  NoMergeBase: "Error",
  ImageNotFound: "Error",
  ImageNeverCame: "Error",
  ImageNotAllowed: "Error",
  BuildsNotAllowed: "Error",
  ResourcesNotAllowed: "Error",
  IsolationNotEnforced: "Error",
  IsolationRequired: "Error",
  MissingTool: "Error",
  PresetFailed: "Error",
  SideOutOfMemory: "Error",
  SandboxRefused: "Error",
  SandboxLost: "Error",
  StoreUnavailable: "Error",
  TimedOut: "Error",
  Interrupted: "Error",
  InternalError: "Error",
} as const satisfies Record<string, Verdict>;

export type Reason = keyof typeof reasons;

/** Ends a run early, with a message that names the cause and, where there is one, the cure. */
export class RunError extends Error {
  readonly reason: Reason;

  constructor(reason: Reason, message: string, options?: ErrorOptions) {
    super(message, options);
    this.reason = reason;
  }
}
