# As released, less the descriptions.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pullrequestruns.trialrun.dev
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: trialrun.dev
  scope: Namespaced
  names:
    kind: PullRequestRun
    listKind: PullRequestRunList
    plural: pullrequestruns
    singular: pullrequestrun
    shortNames:
      - prr
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Repository
          type: string
          jsonPath: .spec.repository
          priority: 1
        - name: PR
          type: integer
          jsonPath: .spec.pullRequest
          priority: 0
        - name: Phase
          type: string
          jsonPath: .status.phase
          priority: 0
        - name: Verdict
          type: string
          jsonPath: .status.verdict
          priority: 0
        - name: Reason
          type: string
          jsonPath: .status.reason
          priority: 0
        - name: Blocking
          type: integer
          jsonPath: .status.findingCounts.blocking
          priority: 0
        - name: Attempt
          type: integer
          jsonPath: .status.attempt
          priority: 1
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
          priority: 0
        - name: Message
          type: string
          jsonPath: .status.message
          priority: 1
      schema:
        openAPIV3Schema:
          type: object
          required:
            - spec
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              type: object
              properties:
                repository:
                  type: string
                  maxLength: 400
                  pattern: ^https?:\/\/[A-Za-z0-9][A-Za-z0-9.-]*(:[0-9]{1,5})?(\/[A-Za-z0-9._~-]+)+\/?$
                  x-kubernetes-validations:
                    - rule: self.matches(r'^https?:\/\/[A-Za-z0-9][A-Za-z0-9.-]*(:[0-9]{1,5})?(\/[A-Za-z0-9._~-]+)+\/?$')
                      message: must be an HTTP or HTTPS URL without credentials, such as https://github.com/acme/store
                pullRequest:
                  type: integer
                  minimum: 1
                  maximum: 2147483647
                head:
                  type: string
                  maxLength: 1024
                  pattern: ^[^-\p{Cc} ~^:?*[\\][^\p{Cc} ~^:?*[\\]*$
                  x-kubernetes-validations:
                    - rule: self.matches(r'^[^-\p{Cc} ~^:?*[\\][^\p{Cc} ~^:?*[\\]*$')
                      message: must be a branch, a tag or a full commit SHA, and must not start with a dash
                base:
                  type: string
                  maxLength: 1024
                  pattern: ^[^-\p{Cc} ~^:?*[\\][^\p{Cc} ~^:?*[\\]*$
                  x-kubernetes-validations:
                    - rule: self.matches(r'^[^-\p{Cc} ~^:?*[\\][^\p{Cc} ~^:?*[\\]*$')
                      message: must be a branch, a tag or a full commit SHA, and must not start with a dash
                config:
                  x-kubernetes-preserve-unknown-fields: true
                  type: object
                  properties: {}
                upload:
                  type: object
                  properties:
                    headTree:
                      type: string
                      maxLength: 40
                      pattern: ^[a-f0-9]{40}$
                    baseTree:
                      type: string
                      maxLength: 40
                      pattern: ^[a-f0-9]{40}$
                    ownCommits:
                      type: boolean
                  required:
                    - headTree
                    - baseTree
                timeout:
                  default: 20m
                  type: string
                  maxLength: 32
                  pattern: ^(0|([0-9]{1,6}(ms|s|m|h)){1,4})$
                  x-kubernetes-validations:
                    - rule: self.matches(r'^(0|([0-9]{1,6}(ms|s|m|h)){1,4})$') && duration(self) >= duration('1s') && duration(self) <= duration('24h')
                      message: must be a duration from 1s to 24h, such as 20m or 1h30m
                keepFor:
                  default: 0s
                  type: string
                  maxLength: 32
                  pattern: ^(0|([0-9]{1,6}(ms|s|m|h)){1,4})$
                  x-kubernetes-validations:
                    - rule: self.matches(r'^(0|([0-9]{1,6}(ms|s|m|h)){1,4})$') && duration(self) >= duration('0s') && duration(self) <= duration('168h')
                      message: must be a duration from 0s to 168h, such as 20m or 1h30m
                needsApproval:
                  type: boolean
              required:
                - repository
              x-kubernetes-validations:
                - rule: has(self.pullRequest) || (has(self.head) && has(self.base))
                  message: needs pullRequest, or both head and base
                - rule: "!has(self.upload) || !has(self.pullRequest)"
                  message: cannot have both upload and pullRequest
            status:
              type: object
              properties:
                observedGeneration:
                  default: -1
                  type: integer
                phase:
                  type: string
                  enum:
                    - Pending
                    - Provisioning
                    - Running
                    - Finished
                verdict:
                  type: string
                  enum:
                    - Passed
                    - Skipped
                    - Failed
                    - Inconclusive
                    - Error
                reason:
                  type: string
                  enum:
                    - NothingBroke
                    - NothingChanged
                    - FilteredOut
                    - BlockingFindings
                    - HeadConfigInvalid
                    - NeitherSideStarts
                    - NothingExercised
                    - NoChangedCodeRan
                    - NothingFromBranch
                    - DownloadRefused
                    - Unresolved
                    - ConfigSuggested
                    - BadUsage
                    - InvalidConfig
                    - InvalidCompose
                    - NeedsCluster
                    - RepositoryNotFound
                    - RepositoryNotAllowed
                    - PullRequestNotFound
                    - CommitNotFound
                    - NoMergeBase
                    - ImageNotFound
                    - ImageNeverCame
                    - ImageNotAllowed
                    - BuildsNotAllowed
                    - ResourcesNotAllowed
                    - IsolationNotEnforced
                    - IsolationRequired
                    - MissingTool
                    - PresetFailed
                    - SideOutOfMemory
                    - SandboxRefused
                    - SandboxLost
                    - TimedOut
                    - Interrupted
                    - InternalError
                message:
                  type: string
                score:
                  type: integer
                  minimum: 0
                  maximum: 5
                attempt:
                  type: integer
                  minimum: 0
                  maximum: 2147483647
                restarts:
                  type: integer
                  minimum: 0
                  maximum: 2147483647
                inputsDigest:
                  type: string
                startTime:
                  type: string
                  format: date-time
                completionTime:
                  type: string
                  format: date-time
                headSha:
                  type: string
                headRef:
                  type: string
                baseSha:
                  type: string
                baseRef:
                  type: string
                ownCommits:
                  type: boolean
                mergeBaseSha:
                  type: string
                namespace:
                  type: string
                findingCounts:
                  type: object
                  properties:
                    blocking:
                      type: integer
                      minimum: 0
                      maximum: 2147483647
                    introduced:
                      type: integer
                      minimum: 0
                      maximum: 2147483647
                    preexisting:
                      type: integer
                      minimum: 0
                      maximum: 2147483647
                    fixed:
                      type: integer
                      minimum: 0
                      maximum: 2147483647
                    flaky:
                      type: integer
                      minimum: 0
                      maximum: 2147483647
                    unattributed:
                      type: integer
                      minimum: 0
                      maximum: 2147483647
                  required:
                    - blocking
                    - introduced
                    - preexisting
                    - fixed
                    - flaky
                    - unattributed
                findings:
                  maxItems: 10
                  type: array
                  items:
                    type: object
                    properties:
                      id:
                        type: string
                      kind:
                        type: string
                        enum:
                          - build-failure
                          - start-failure
                          - crash
                          - hang
                          - server-error
                          - page-error
                          - hydration-error
                          - broken-expectation
                          - logged-error
                          - missing-asset
                          - leaked-decoy
                          - test-failure
                      attribution:
                        type: string
                        enum:
                          - introduced
                          - preexisting
                          - fixed
                          - flaky
                          - unattributed
                      blocking:
                        type: boolean
                      title:
                        type: string
                      steps:
                        type: array
                        items:
                          type: string
                      expected:
                        type: string
                      actual:
                        type: string
                    required:
                      - id
                      - kind
                      - attribution
                      - blocking
                      - title
                      - steps
                      - expected
                      - actual
                reportUrl:
                  type: string
                accessUrl:
                  type: string
                memoryUrl:
                  type: string
                previewUrl:
                  type: string
                advisory:
                  type: boolean
                dismissed:
                  type: array
                  items:
                    type: object
                    properties:
                      id:
                        type: string
                      by:
                        type: string
                      reason:
                        type: string
                    required:
                      - id
                      - by
                      - reason
                conditions:
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                  type: array
                  items:
                    type: object
                    properties:
                      type:
                        type: string
                        enum:
                          - Ready
                          - Reconciling
                          - Stalled
                          - Finished
                          - Isolated
                          - Published
                      status:
                        type: string
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                      reason:
                        type: string
                      message:
                        type: string
                      observedGeneration:
                        type: integer
                      lastTransitionTime:
                        type: string
                        format: date-time
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - observedGeneration
                      - lastTransitionTime
              default:
                observedGeneration: -1
