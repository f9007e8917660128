# As released, less the descriptions.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: watchedrepositories.trialrun.dev
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: trialrun.dev
  scope: Namespaced
  names:
    kind: WatchedRepository
    listKind: WatchedRepositoryList
    plural: watchedrepositories
    singular: watchedrepository
    shortNames:
      - wrepo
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
          priority: 0
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].status
          priority: 0
        - name: Reason
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].reason
          priority: 0
        - name: Open
          type: integer
          jsonPath: .status.openPullRequests
          priority: 0
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
          priority: 0
        - name: Message
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].message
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
                filters:
                  default: {}
                  type: object
                  properties:
                    baseBranches:
                      maxItems: 100
                      type: array
                      items:
                        type: string
                        minLength: 1
                        maxLength: 256
                    paths:
                      maxItems: 100
                      type: array
                      items:
                        type: string
                        minLength: 1
                        maxLength: 256
                    ignorePaths:
                      maxItems: 100
                      type: array
                      items:
                        type: string
                        minLength: 1
                        maxLength: 256
                    labels:
                      maxItems: 100
                      type: array
                      items:
                        type: string
                        minLength: 1
                        maxLength: 256
                    ignoreLabels:
                      maxItems: 100
                      type: array
                      items:
                        type: string
                        minLength: 1
                        maxLength: 256
                    authors:
                      maxItems: 100
                      type: array
                      items:
                        type: string
                        minLength: 1
                        maxLength: 256
                    ignoreAuthors:
                      maxItems: 100
                      type: array
                      items:
                        type: string
                        minLength: 1
                        maxLength: 256
                    drafts:
                      type: boolean
                advisory:
                  type: boolean
                run:
                  default: {}
                  type: object
                  properties:
                    config:
                      x-kubernetes-preserve-unknown-fields: true
                      type: object
                      properties: {}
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
                pollInterval:
                  default: 1m
                  type: string
                  maxLength: 32
                  pattern: ^(0|([0-9]{1,6}(ms|s|m|h)){1,4})$
                  x-kubernetes-validations:
                    - rule: self.matches(r'^(0|([0-9]{1,6}(ms|s|m|h)){1,4})$') && duration(self) >= duration('1s') && duration(self) <= duration('24h')
                      message: must be a duration from 1s to 24h, such as 20m or 1h30m
                retention:
                  default: {}
                  type: object
                  properties:
                    open:
                      default: 336h
                      type: string
                      maxLength: 32
                      pattern: ^(0|([0-9]{1,6}(ms|s|m|h)){1,4})$
                      x-kubernetes-validations:
                        - rule: self.matches(r'^(0|([0-9]{1,6}(ms|s|m|h)){1,4})$') && duration(self) >= duration('1s') && duration(self) <= duration('8760h')
                          message: must be a duration from 1s to 8760h, such as 20m or 1h30m
                    closed:
                      default: 0s
                      type: string
                      maxLength: 32
                      pattern: ^(0|([0-9]{1,6}(ms|s|m|h)){1,4})$
                      x-kubernetes-validations:
                        - rule: self.matches(r'^(0|([0-9]{1,6}(ms|s|m|h)){1,4})$') && duration(self) >= duration('0s') && duration(self) <= duration('8760h')
                          message: must be a duration from 0s to 8760h, such as 20m or 1h30m
                learn:
                  type: boolean
                suspend:
                  type: boolean
              required:
                - repository
              x-kubernetes-validations:
                - rule: self.repository == oldSelf.repository
                  message: "repository cannot change: make another WatchedRepository"
            status:
              type: object
              properties:
                observedGeneration:
                  default: -1
                  type: integer
                openPullRequests:
                  type: integer
                  minimum: 0
                  maximum: 2147483647
                memoryUrl:
                  type: string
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
                          - Stalled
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
