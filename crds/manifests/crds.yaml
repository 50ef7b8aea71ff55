---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: windlass
  name: providerconfigs.aws.windlass.dev
spec:
  group: aws.windlass.dev
  names:
    categories:
    - windlass
    - aws
    kind: ProviderConfig
    plural: providerconfigs
    singular: providerconfig
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=='Ready')].status
      name: Ready
      type: string
    - jsonPath: .status.account
      name: Account
      type: string
    - jsonPath: .status.users
      name: Users
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.reason
      name: Reason
      priority: 1
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: How Windlass reaches one AWS account, and what it may do there.
        properties:
          spec:
            description: Credentials for one AWS account, and the limits on their use.
            properties:
              accountId:
                description: Credentials for any other account are refused.
                maxLength: 12
                nullable: true
                pattern: ^[0-9]{12}$
                type: string
              allow:
                description: Who may use this ProviderConfig, and for what.
                nullable: true
                properties:
                  adoption:
                    description: "Whether objects may take over resources that they did not create. Default: false."
                    nullable: true
                    type: boolean
                  deletion:
                    description: "False makes every object behave as if its deletionPolicy were Orphan. Default: true."
                    nullable: true
                    type: boolean
                  kinds:
                    description: "The kinds that may use this ProviderConfig. Default: all."
                    items:
                      maxLength: 63
                      type: string
                    maxItems: 200
                    nullable: true
                    type: array
                  namespaces:
                    description: "The namespaces whose objects may use this ProviderConfig. Default: all."
                    nullable: true
                    properties:
                      matchExpressions:
                        description: Further tests of its labels, all of which must hold.
                        items:
                          properties:
                            key:
                              description: The label's key.
                              maxLength: 317
                              minLength: 1
                              type: string
                            operator:
                              description: In and NotIn take values; Exists and DoesNotExist take none.
                              enum:
                              - In
                              - NotIn
                              - Exists
                              - DoesNotExist
                              type: string
                            values:
                              description: The values to look for.
                              items:
                                maxLength: 63
                                type: string
                              maxItems: 1000
                              nullable: true
                              type: array
                          required:
                          - key
                          - operator
                          type: object
                        maxItems: 64
                        nullable: true
                        type: array
                      matchLabels:
                        additionalProperties:
                          maxLength: 63
                          type: string
                        description: Labels that the namespace must have.
                        maxProperties: 64
                        nullable: true
                        type: object
                        x-kubernetes-validations:
                        - message: a key may have 317 characters at most
                          rule: self.all(key, size(key) <= 317)
                    type: object
                type: object
              assumeRoleChain:
                description: Roles to assume in order, starting from those credentials.
                items:
                  properties:
                    externalID:
                      description: The external id that the role's trust policy asks for.
                      maxLength: 1224
                      minLength: 2
                      nullable: true
                      type: string
                    roleARN:
                      description: The role to assume.
                      maxLength: 2048
                      pattern: ^arn:[^\s]+$
                      type: string
                  required:
                  - roleARN
                  type: object
                maxItems: 10
                nullable: true
                type: array
              credentials:
                description: Where the first credentials come from.
                properties:
                  secretRef:
                    description: The Secret key that holds an AWS credentials file.
                    nullable: true
                    properties:
                      key:
                        description: The key in that Secret.
                        maxLength: 253
                        minLength: 1
                        type: string
                      name:
                        description: The Secret's name.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                        type: string
                      namespace:
                        description: The Secret's namespace.
                        maxLength: 63
                        pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                        type: string
                    required:
                    - key
                    - name
                    - namespace
                    type: object
                  source:
                    description: >-
                      IRSA and PodIdentity use what EKS gives the pod and nothing else. DefaultChain
                      tries the environment, the profile, a web identity, the container and the
                      instance in turn.
                    enum:
                    - Secret
                    - IRSA
                    - PodIdentity
                    - WebIdentity
                    - DefaultChain
                    type: string
                  webIdentity:
                    description: The role to assume with an OpenID Connect token.
                    nullable: true
                    properties:
                      roleARN:
                        description: The role to assume.
                        maxLength: 2048
                        pattern: ^arn:[^\s]+$
                        type: string
                      roleSessionName:
                        description: "The session's name in CloudTrail. Default: windlass."
                        maxLength: 64
                        minLength: 2
                        nullable: true
                        pattern: ^[\w+=,.@-]+$
                        type: string
                      tokenConfig:
                        description: "Where the token is. Default: the file that AWS_WEB_IDENTITY_TOKEN_FILE names."
                        nullable: true
                        properties:
                          fs:
                            description: The file that holds the token.
                            nullable: true
                            properties:
                              path:
                                description: Its path in Windlass's pod. It is read again for each session.
                                maxLength: 4096
                                minLength: 1
                                type: string
                            required:
                            - path
                            type: object
                          secretRef:
                            description: The Secret key that holds the token.
                            nullable: true
                            properties:
                              key:
                                description: The key in that Secret.
                                maxLength: 253
                                minLength: 1
                                type: string
                              name:
                                description: The Secret's name.
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                              namespace:
                                description: The Secret's namespace.
                                maxLength: 63
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            required:
                            - key
                            - name
                            - namespace
                            type: object
                          source:
                            description: The kind of place.
                            enum:
                            - Secret
                            - Filesystem
                            type: string
                        required:
                        - source
                        type: object
                        x-kubernetes-validations:
                        - message: source Secret takes secretRef, and source Filesystem takes fs
                          rule: >-
                            (self.source == 'Secret') == has(self.secretRef) && (self.source ==
                            'Filesystem') == has(self.fs)
                    required:
                    - roleARN
                    type: object
                required:
                - source
                type: object
                x-kubernetes-validations:
                - message: source Secret needs secretRef
                  rule: self.source != 'Secret' || has(self.secretRef)
                - message: secretRef needs source Secret
                  rule: self.source == 'Secret' || !has(self.secretRef)
                - message: source WebIdentity and webIdentity go together
                  rule: (self.source == 'WebIdentity') == has(self.webIdentity)
              defaultTags:
                additionalProperties:
                  maxLength: 256
                  type: string
                description: Tags for every resource. An object's own tags win.
                maxProperties: 50
                nullable: true
                type: object
                x-kubernetes-validations:
                - message: tags that start with windlass.dev/ are set by Windlass alone
                  rule: self.all(key, !key.startsWith('windlass.dev/'))
                - message: "tags that start with aws: are reserved by AWS"
                  rule: self.all(key, !key.startsWith('aws:'))
                - message: a key may have 317 characters at most
                  rule: self.all(key, size(key) <= 317)
              endpoint:
                description: Sends every call, STS included, somewhere other than AWS's public endpoints.
                nullable: true
                properties:
                  s3PathStyle:
                    description: "Puts the bucket's name in the path instead of the host name, as most S3-compatible stores need. Default: true if the URL's host is an IP address or localhost."
                    nullable: true
                    type: boolean
                  url:
                    description: The base URL, such as https://minio.example.com:9000.
                    maxLength: 2048
                    nullable: true
                    pattern: ^https?://[^\s@?#]+$
                    type: string
                type: object
              ignoreTags:
                description: Tags that other tools set. They are never removed or reported as drift.
                nullable: true
                properties:
                  keyPrefixes:
                    description: Leave alone every tag whose key starts with one of these.
                    items:
                      maxLength: 128
                      type: string
                    maxItems: 200
                    nullable: true
                    type: array
                  keys:
                    description: Tag keys to leave alone.
                    items:
                      maxLength: 128
                      type: string
                    maxItems: 200
                    nullable: true
                    type: array
                type: object
            required:
            - credentials
            type: object
          status:
            default:
              observedGeneration: -1
            description: Whether the credentials work, and who uses them.
            properties:
              account:
                description: The account that the credentials belong to.
                nullable: true
                type: string
              conditions:
                description: Synced and Ready, then Reconciling or Stalled while one of them applies.
                items:
                  description: >-
                    Condition contains details for one aspect of the current state of this API
                    Resource.
                  properties:
                    lastTransitionTime:
                      description: >-
                        lastTransitionTime is the last time the condition transitioned from one status
                        to another. This should be when the underlying condition changed.  If that is not
                        known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: >-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      type: string
                    observedGeneration:
                      description: >-
                        observedGeneration represents the .metadata.generation that the condition was
                        set based upon. For instance, if .metadata.generation is currently 12, but the
                        .status.conditions[x].observedGeneration is 9, the condition is out of date with
                        respect to the current state of the instance.
                      format: int64
                      type: integer
                    reason:
                      description: >-
                        reason contains a programmatic identifier indicating the reason for the
                        condition's last transition. Producers of specific condition types may define expected
                        values and meanings for this field, and whether the values are considered a
                        guaranteed API. The value should be a CamelCase string. This field may not be empty.
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                nullable: true
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              observedGeneration:
                description: >-
                  The generation of spec that this status describes; -1 until Windlass has seen
                  the object.
                format: int64
                nullable: true
                type: integer
              reason:
                description: The most telling reason among the conditions.
                nullable: true
                type: string
              users:
                description: >-
                  How many managed resources use this ProviderConfig, counting those being
                  deleted.
                format: int64
                nullable: true
                type: integer
            type: object
        required:
        - spec
        title: ProviderConfig
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: windlass
  name: buckets.s3.aws.windlass.dev
spec:
  group: s3.aws.windlass.dev
  names:
    categories:
    - managed
    - windlass
    - aws
    kind: Bucket
    plural: buckets
    singular: bucket
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=='Ready')].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=='Synced')].status
      name: Synced
      type: string
    - jsonPath: .status.externalName
      name: External-Name
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .spec.forProvider.region
      name: Region
      priority: 1
      type: string
    - jsonPath: .status.reason
      name: Reason
      priority: 1
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: An S3 bucket with its settings.
        properties:
          spec:
            description: The bucket as it should be.
            properties:
              adoptionPolicy:
                default: Never
                description: >-
                  IfUnowned takes over an existing resource that bears no owner's mark. The
                  ProviderConfig must allow adoption.
                enum:
                - Never
                - IfUnowned
                type: string
              deletionPolicy:
                default: Delete
                description: >-
                  What happens to the cloud resource when this object is deleted. Orphan always
                  keeps it.
                enum:
                - Delete
                - Orphan
                type: string
              dependsOn:
                description: >-
                  Objects in this namespace that must be Ready before this one is created, and
                  that are deleted after it.
                items:
                  properties:
                    kind:
                      description: The object's kind, such as Bucket.
                      maxLength: 63
                      minLength: 1
                      type: string
                    name:
                      description: The object's name.
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                      type: string
                  required:
                  - kind
                  - name
                  type: object
                maxItems: 64
                nullable: true
                type: array
                x-kubernetes-list-map-keys:
                - kind
                - name
                x-kubernetes-list-type: map
              forProvider:
                description: The bucket's settings. One that is left out is neither read nor managed.
                properties:
                  corsRules:
                    description: Every CORS rule, in the order that S3 tries them; [] means none.
                    items:
                      properties:
                        allowedHeaders:
                          description: The request headers that they may send.
                          items:
                            maxLength: 256
                            type: string
                          maxItems: 500
                          nullable: true
                          type: array
                        allowedMethods:
                          description: The methods that they may use.
                          items:
                            enum:
                            - GET
                            - PUT
                            - POST
                            - DELETE
                            - HEAD
                            type: string
                          maxItems: 5
                          minItems: 1
                          type: array
                        allowedOrigins:
                          description: The origins that may call, each with one * at most.
                          items:
                            maxLength: 2048
                            type: string
                          maxItems: 500
                          minItems: 1
                          type: array
                        exposeHeaders:
                          description: The response headers that they may read.
                          items:
                            maxLength: 256
                            type: string
                          maxItems: 500
                          nullable: true
                          type: array
                        id:
                          description: The rule's name.
                          maxLength: 255
                          minLength: 1
                          nullable: true
                          type: string
                        maxAgeSeconds:
                          description: How long a browser may keep the preflight answer.
                          format: int32
                          minimum: 0.0
                          nullable: true
                          type: integer
                      required:
                      - allowedMethods
                      - allowedOrigins
                      type: object
                    maxItems: 100
                    nullable: true
                    type: array
                  encryption:
                    description: The default encryption of new objects. Leaving it out later does not lift it.
                    nullable: true
                    properties:
                      bucketKeyEnabled:
                        description: Uses a bucket key, which saves calls to KMS.
                        nullable: true
                        type: boolean
                      kmsKeyId:
                        description: "The KMS key's ARN, id or alias. Default: the key that AWS manages for S3."
                        maxLength: 2048
                        minLength: 1
                        nullable: true
                        type: string
                      sseAlgorithm:
                        description: AES256 uses S3's own keys.
                        enum:
                        - AES256
                        - aws:kms
                        - aws:kms:dsse
                        type: string
                    required:
                    - sseAlgorithm
                    type: object
                    x-kubernetes-validations:
                    - message: kmsKeyId needs sseAlgorithm aws:kms or aws:kms:dsse
                      rule: "!has(self.kmsKeyId) || self.sseAlgorithm != 'AES256'"
                  forceDestroy:
                    description: "Lets deletion destroy every object and version in the bucket first. Default: false."
                    nullable: true
                    type: boolean
                  lifecycleRules:
                    description: Every lifecycle rule; [] means none.
                    items:
                      properties:
                        abortIncompleteMultipartUpload:
                          description: Deletes the parts of uploads that were never finished.
                          nullable: true
                          properties:
                            daysAfterInitiation:
                              description: Days after the upload began.
                              format: int32
                              minimum: 1.0
                              type: integer
                          required:
                          - daysAfterInitiation
                          type: object
                        expiration:
                          description: Deletes current versions.
                          nullable: true
                          properties:
                            date:
                              description: A day, as YYYY-MM-DD.
                              maxLength: 10
                              nullable: true
                              pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}$
                              type: string
                            days:
                              description: Days after the object's creation.
                              format: int32
                              minimum: 1.0
                              nullable: true
                              type: integer
                            expiredObjectDeleteMarker:
                              description: Removes delete markers that have no version left.
                              nullable: true
                              type: boolean
                          type: object
                          x-kubernetes-validations:
                          - message: set exactly one of days, date, expiredObjectDeleteMarker
                            rule: "(has(self.days) ? 1 : 0) + (has(self.date) ? 1 : 0) + (has(self.expiredObjectDeleteMarker) ? 1 : 0) == 1"
                        filter:
                          description: "The objects that the rule covers. Default: all."
                          nullable: true
                          properties:
                            objectSizeGreaterThan:
                              description: Only objects larger than this many bytes.
                              format: int64
                              minimum: 0.0
                              nullable: true
                              type: integer
                            objectSizeLessThan:
                              description: Only objects smaller than this many bytes.
                              format: int64
                              minimum: 1.0
                              nullable: true
                              type: integer
                            prefix:
                              description: Only keys that start with this.
                              maxLength: 1024
                              nullable: true
                              type: string
                            tags:
                              additionalProperties:
                                maxLength: 256
                                type: string
                              description: Only objects that have all of these tags.
                              maxProperties: 10
                              nullable: true
                              type: object
                              x-kubernetes-validations:
                              - message: a key may have 317 characters at most
                                rule: self.all(key, size(key) <= 317)
                          type: object
                        id:
                          description: The rule's name.
                          maxLength: 255
                          minLength: 1
                          type: string
                        noncurrentVersionExpiration:
                          description: Deletes old versions.
                          nullable: true
                          properties:
                            newerNoncurrentVersions:
                              description: Spares this many of the newest old versions.
                              format: int32
                              maximum: 100.0
                              minimum: 1.0
                              nullable: true
                              type: integer
                            noncurrentDays:
                              description: Days after a newer version replaced it.
                              format: int32
                              minimum: 1.0
                              type: integer
                          required:
                          - noncurrentDays
                          type: object
                        noncurrentVersionTransitions:
                          description: Moves old versions to other storage classes.
                          items:
                            properties:
                              newerNoncurrentVersions:
                                description: Spares this many of the newest old versions.
                                format: int32
                                maximum: 100.0
                                minimum: 1.0
                                nullable: true
                                type: integer
                              noncurrentDays:
                                description: Days after a newer version replaced it.
                                format: int32
                                minimum: 0.0
                                type: integer
                              storageClass:
                                description: The class to move to.
                                enum:
                                - STANDARD_IA
                                - ONEZONE_IA
                                - INTELLIGENT_TIERING
                                - GLACIER_IR
                                - GLACIER
                                - DEEP_ARCHIVE
                                type: string
                            required:
                            - noncurrentDays
                            - storageClass
                            type: object
                          maxItems: 6
                          nullable: true
                          type: array
                        status:
                          description: "Whether the rule acts. Default: Enabled."
                          enum:
                          - Enabled
                          - Disabled
                          nullable: true
                          type: string
                        transitions:
                          description: Moves current versions to other storage classes.
                          items:
                            properties:
                              date:
                                description: A day, as YYYY-MM-DD.
                                maxLength: 10
                                nullable: true
                                pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}$
                                type: string
                              days:
                                description: Days after the object's creation.
                                format: int32
                                minimum: 0.0
                                nullable: true
                                type: integer
                              storageClass:
                                description: The class to move to.
                                enum:
                                - STANDARD_IA
                                - ONEZONE_IA
                                - INTELLIGENT_TIERING
                                - GLACIER_IR
                                - GLACIER
                                - DEEP_ARCHIVE
                                type: string
                            required:
                            - storageClass
                            type: object
                            x-kubernetes-validations:
                            - message: set exactly one of days, date
                              rule: "(has(self.days) ? 1 : 0) + (has(self.date) ? 1 : 0) == 1"
                          maxItems: 6
                          nullable: true
                          type: array
                      required:
                      - id
                      type: object
                      x-kubernetes-validations:
                      - message: >-
                          a lifecycle rule needs an expiration, a transition or
                          abortIncompleteMultipartUpload
                        rule: >-
                          has(self.expiration) || has(self.transitions) ||
                          has(self.noncurrentVersionExpiration) || has(self.noncurrentVersionTransitions) ||
                          has(self.abortIncompleteMultipartUpload)
                    maxItems: 1000
                    nullable: true
                    type: array
                    x-kubernetes-list-map-keys:
                    - id
                    x-kubernetes-list-type: map
                  logging:
                    description: Server access logging; {} means none.
                    nullable: true
                    properties:
                      targetBucket:
                        description: The name of the bucket that receives the logs.
                        maxLength: 255
                        minLength: 3
                        nullable: true
                        type: string
                      targetBucketRef:
                        description: The Bucket in this namespace that receives the logs.
                        nullable: true
                        properties:
                          name:
                            description: The object's name.
                            maxLength: 253
                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                            type: string
                        required:
                        - name
                        type: object
                      targetPrefix:
                        description: What the logs' keys start with.
                        maxLength: 1024
                        nullable: true
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: set either targetBucket or targetBucketRef
                      rule: "!has(self.targetBucket) || !has(self.targetBucketRef)"
                    - message: targetPrefix needs targetBucket or targetBucketRef
                      rule: "!has(self.targetPrefix) || has(self.targetBucket) || has(self.targetBucketRef)"
                  notifications:
                    description: Where S3 sends events.
                    nullable: true
                    properties:
                      eventBridgeEnabled:
                        description: Sends every event to EventBridge.
                        nullable: true
                        type: boolean
                      lambdaFunctionConfigurations:
                        description: Every Lambda destination; [] means none.
                        items:
                          properties:
                            events:
                              description: The events to send, such as s3:ObjectCreated:*.
                              items:
                                maxLength: 128
                                pattern: "^s3:"
                                type: string
                              maxItems: 50
                              minItems: 1
                              type: array
                            filter:
                              description: "The keys to send them for. Default: all."
                              nullable: true
                              properties:
                                prefix:
                                  description: Only keys that start with this.
                                  maxLength: 1024
                                  nullable: true
                                  type: string
                                suffix:
                                  description: Only keys that end with this.
                                  maxLength: 1024
                                  nullable: true
                                  type: string
                              type: object
                            id:
                              description: "The configuration's name. Default: one that S3 picks."
                              maxLength: 255
                              minLength: 1
                              nullable: true
                              type: string
                            lambdaFunctionArn:
                              description: The function's ARN.
                              maxLength: 2048
                              pattern: ^arn:[^\s]+$
                              type: string
                          required:
                          - events
                          - lambdaFunctionArn
                          type: object
                        maxItems: 100
                        nullable: true
                        type: array
                      queueConfigurations:
                        description: Every SQS destination; [] means none.
                        items:
                          properties:
                            events:
                              description: The events to send, such as s3:ObjectCreated:*.
                              items:
                                maxLength: 128
                                pattern: "^s3:"
                                type: string
                              maxItems: 50
                              minItems: 1
                              type: array
                            filter:
                              description: "The keys to send them for. Default: all."
                              nullable: true
                              properties:
                                prefix:
                                  description: Only keys that start with this.
                                  maxLength: 1024
                                  nullable: true
                                  type: string
                                suffix:
                                  description: Only keys that end with this.
                                  maxLength: 1024
                                  nullable: true
                                  type: string
                              type: object
                            id:
                              description: "The configuration's name. Default: one that S3 picks."
                              maxLength: 255
                              minLength: 1
                              nullable: true
                              type: string
                            queueArn:
                              description: The queue's ARN.
                              maxLength: 2048
                              pattern: ^arn:[^\s]+$
                              type: string
                          required:
                          - events
                          - queueArn
                          type: object
                        maxItems: 100
                        nullable: true
                        type: array
                      topicConfigurations:
                        description: Every SNS destination; [] means none.
                        items:
                          properties:
                            events:
                              description: The events to send, such as s3:ObjectCreated:*.
                              items:
                                maxLength: 128
                                pattern: "^s3:"
                                type: string
                              maxItems: 50
                              minItems: 1
                              type: array
                            filter:
                              description: "The keys to send them for. Default: all."
                              nullable: true
                              properties:
                                prefix:
                                  description: Only keys that start with this.
                                  maxLength: 1024
                                  nullable: true
                                  type: string
                                suffix:
                                  description: Only keys that end with this.
                                  maxLength: 1024
                                  nullable: true
                                  type: string
                              type: object
                            id:
                              description: "The configuration's name. Default: one that S3 picks."
                              maxLength: 255
                              minLength: 1
                              nullable: true
                              type: string
                            topicArn:
                              description: The topic's ARN.
                              maxLength: 2048
                              pattern: ^arn:[^\s]+$
                              type: string
                          required:
                          - events
                          - topicArn
                          type: object
                        maxItems: 100
                        nullable: true
                        type: array
                    type: object
                  objectLockEnabled:
                    description: Turns on Object Lock, and versioning with it. S3 can never turn it off.
                    nullable: true
                    type: boolean
                    x-kubernetes-validations:
                    - message: S3 cannot turn Object Lock off
                      rule: self || !oldSelf
                  objectLockRetention:
                    description: >-
                      The default retention of new objects; {} means none. Leaving it out later does
                      not lift it.
                    nullable: true
                    properties:
                      days:
                        description: The period in days.
                        format: int32
                        maximum: 36500.0
                        minimum: 1.0
                        nullable: true
                        type: integer
                      mode:
                        description: >-
                          Nobody can shorten COMPLIANCE retention; GOVERNANCE yields to a special
                          permission.
                        enum:
                        - GOVERNANCE
                        - COMPLIANCE
                        nullable: true
                        type: string
                      years:
                        description: The period in years.
                        format: int32
                        maximum: 100.0
                        minimum: 1.0
                        nullable: true
                        type: integer
                    type: object
                    x-kubernetes-validations:
                    - message: set mode and exactly one of days, years
                      rule: "(has(self.days) ? 1 : 0) + (has(self.years) ? 1 : 0) == (has(self.mode) ? 1 : 0)"
                  objectOwnership:
                    description: Who owns uploaded objects. BucketOwnerEnforced, S3's default, turns ACLs off.
                    enum:
                    - BucketOwnerEnforced
                    - BucketOwnerPreferred
                    - ObjectWriter
                    nullable: true
                    type: string
                  policy:
                    description: >-
                      The bucket policy as JSON text; "" means no policy. $(self) stands for this
                      bucket's ARN.
                    maxLength: 65536
                    nullable: true
                    type: string
                  publicAccessBlock:
                    description: Block Public Access. Leaving it or a flag out later does not lift it.
                    nullable: true
                    properties:
                      blockPublicAcls:
                        description: Refuses new public ACLs.
                        nullable: true
                        type: boolean
                      blockPublicPolicy:
                        description: Refuses a new public policy.
                        nullable: true
                        type: boolean
                      ignorePublicAcls:
                        description: Disregards existing public ACLs.
                        nullable: true
                        type: boolean
                      restrictPublicBuckets:
                        description: Keeps an existing public policy from admitting anyone outside the account.
                        nullable: true
                        type: boolean
                    type: object
                  region:
                    description: The bucket's region. It cannot be changed.
                    maxLength: 32
                    pattern: ^[a-z0-9]+(-[a-z0-9]+)*$
                    type: string
                    x-kubernetes-validations:
                    - message: region cannot be changed in place; declare a second object and remove this one
                      rule: self == oldSelf
                  replication:
                    description: Replication to other buckets.
                    nullable: true
                    properties:
                      role:
                        description: The ARN of the IAM role that S3 replicates with.
                        maxLength: 2048
                        nullable: true
                        pattern: ^arn:[^\s]+$
                        type: string
                      rules:
                        description: Every replication rule; [] means none.
                        items:
                          properties:
                            deleteMarkerReplication:
                              description: "Replicates delete markers too. Default: false."
                              nullable: true
                              type: boolean
                            destination:
                              description: Where the copies go.
                              properties:
                                account:
                                  description: The account that owns the destination bucket, and with it the copies.
                                  maxLength: 12
                                  nullable: true
                                  pattern: ^[0-9]{12}$
                                  type: string
                                bucket:
                                  description: The destination bucket's name or ARN.
                                  maxLength: 2048
                                  minLength: 3
                                  nullable: true
                                  type: string
                                bucketRef:
                                  description: The destination Bucket in this namespace.
                                  nullable: true
                                  properties:
                                    name:
                                      description: The object's name.
                                      maxLength: 253
                                      pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                      type: string
                                  required:
                                  - name
                                  type: object
                                replicaKmsKeyId:
                                  description: >-
                                    The ARN of the KMS key for the copies. With it, objects encrypted by KMS are
                                    replicated too.
                                  maxLength: 2048
                                  nullable: true
                                  pattern: ^arn:[^\s]+$
                                  type: string
                                replicationTime:
                                  description: "Turns on Replication Time Control and its metrics. Default: false."
                                  nullable: true
                                  type: boolean
                                storageClass:
                                  description: "The copies' storage class. Default: the source's."
                                  enum:
                                  - STANDARD
                                  - REDUCED_REDUNDANCY
                                  - STANDARD_IA
                                  - ONEZONE_IA
                                  - INTELLIGENT_TIERING
                                  - GLACIER_IR
                                  - GLACIER
                                  - DEEP_ARCHIVE
                                  nullable: true
                                  type: string
                              type: object
                              x-kubernetes-validations:
                              - message: set exactly one of bucket, bucketRef
                                rule: "(has(self.bucket) ? 1 : 0) + (has(self.bucketRef) ? 1 : 0) == 1"
                            filter:
                              description: "The objects to replicate. Default: all."
                              nullable: true
                              properties:
                                prefix:
                                  description: Only keys that start with this.
                                  maxLength: 1024
                                  nullable: true
                                  type: string
                                tags:
                                  additionalProperties:
                                    maxLength: 256
                                    type: string
                                  description: Only objects that have all of these tags.
                                  maxProperties: 10
                                  nullable: true
                                  type: object
                                  x-kubernetes-validations:
                                  - message: a key may have 317 characters at most
                                    rule: self.all(key, size(key) <= 317)
                              type: object
                            id:
                              description: The rule's name.
                              maxLength: 255
                              minLength: 1
                              type: string
                            priority:
                              description: "Where rules overlap, the highest wins. Each rule needs its own. Default: earlier rules win."
                              format: int32
                              minimum: 0.0
                              nullable: true
                              type: integer
                            status:
                              description: "Whether the rule acts. Default: Enabled."
                              enum:
                              - Enabled
                              - Disabled
                              nullable: true
                              type: string
                          required:
                          - destination
                          - id
                          type: object
                        maxItems: 1000
                        type: array
                        x-kubernetes-list-map-keys:
                        - id
                        x-kubernetes-list-type: map
                    required:
                    - rules
                    type: object
                    x-kubernetes-validations:
                    - message: replication rules need role
                      rule: has(self.role) || size(self.rules) == 0
                  tags:
                    additionalProperties:
                      maxLength: 256
                      type: string
                    description: >-
                      The bucket's tags. Others are removed, apart from aws:* and the
                      ProviderConfig's ignoreTags.
                    maxProperties: 50
                    nullable: true
                    type: object
                    x-kubernetes-validations:
                    - message: tags that start with windlass.dev/ are set by Windlass alone
                      rule: self.all(key, !key.startsWith('windlass.dev/'))
                    - message: "tags that start with aws: are reserved by AWS"
                      rule: self.all(key, !key.startsWith('aws:'))
                    - message: a key may have 317 characters at most
                      rule: self.all(key, size(key) <= 317)
                  versioning:
                    description: Whether S3 keeps old versions. Leaving it out later does not suspend it.
                    enum:
                    - Enabled
                    - Suspended
                    nullable: true
                    type: string
                  website:
                    description: Static website hosting; {} means none.
                    nullable: true
                    properties:
                      errorDocument:
                        description: The key that is served for a 4xx error.
                        maxLength: 1024
                        minLength: 1
                        nullable: true
                        type: string
                      indexDocument:
                        description: The name that is served for a folder, such as index.html.
                        maxLength: 1024
                        minLength: 1
                        nullable: true
                        type: string
                      redirectAllRequestsTo:
                        description: Redirects every request to another host.
                        nullable: true
                        properties:
                          hostName:
                            description: The host to redirect to.
                            maxLength: 1024
                            minLength: 1
                            type: string
                          protocol:
                            description: "Default: the request's own."
                            enum:
                            - http
                            - https
                            nullable: true
                            type: string
                        required:
                        - hostName
                        type: object
                      routingRules:
                        description: Redirects some requests; the first match wins.
                        items:
                          properties:
                            condition:
                              description: "The requests to redirect. Default: all."
                              nullable: true
                              properties:
                                httpErrorCodeReturnedEquals:
                                  description: Requests that would get this status.
                                  format: int32
                                  maximum: 599.0
                                  minimum: 400.0
                                  nullable: true
                                  type: integer
                                keyPrefixEquals:
                                  description: Keys that start with this.
                                  maxLength: 1024
                                  nullable: true
                                  type: string
                              type: object
                            redirect:
                              description: Where to send them.
                              minProperties: 1
                              properties:
                                hostName:
                                  description: The host to redirect to.
                                  maxLength: 1024
                                  minLength: 1
                                  nullable: true
                                  type: string
                                httpRedirectCode:
                                  description: "The redirect's status. Default: 301."
                                  format: int32
                                  maximum: 308.0
                                  minimum: 301.0
                                  nullable: true
                                  type: integer
                                protocol:
                                  description: "Default: the request's own."
                                  enum:
                                  - http
                                  - https
                                  nullable: true
                                  type: string
                                replaceKeyPrefixWith:
                                  description: Replaces the matched prefix.
                                  maxLength: 1024
                                  nullable: true
                                  type: string
                                replaceKeyWith:
                                  description: Replaces the whole key.
                                  maxLength: 1024
                                  nullable: true
                                  type: string
                              type: object
                              x-kubernetes-validations:
                              - message: set either replaceKeyWith or replaceKeyPrefixWith
                                rule: "!has(self.replaceKeyWith) || !has(self.replaceKeyPrefixWith)"
                          required:
                          - redirect
                          type: object
                        maxItems: 50
                        nullable: true
                        type: array
                    type: object
                    x-kubernetes-validations:
                    - message: set either redirectAllRequestsTo or indexDocument
                      rule: "!has(self.redirectAllRequestsTo) || !has(self.indexDocument)"
                    - message: errorDocument and routingRules need indexDocument
                      rule: has(self.indexDocument) || !(has(self.errorDocument) || has(self.routingRules))
                required:
                - region
                type: object
                x-kubernetes-validations:
                - message: "objectLockRetention needs objectLockEnabled: true"
                  rule: "!has(self.objectLockRetention) || !has(self.objectLockRetention.mode) || (has(self.objectLockEnabled) && self.objectLockEnabled)"
                - message: versioning cannot be Suspended with objectLockEnabled
                  rule: "!has(self.objectLockEnabled) || !self.objectLockEnabled || !has(self.versioning) || self.versioning == 'Enabled'"
                - message: "replication needs versioning: Enabled"
                  rule: "!has(self.replication) || size(self.replication.rules) == 0 || (has(self.versioning) && self.versioning == 'Enabled')"
              managementPolicies:
                default:
                - "*"
                description: >-
                  What Windlass may do in the cloud. [Observe] only watches and reports; an empty
                  list pauses the object.
                items:
                  enum:
                  - "*"
                  - Observe
                  - Create
                  - Update
                  - Delete
                  - LateInitialize
                  type: string
                maxItems: 6
                type: array
                x-kubernetes-validations:
                - message: give ['*'] alone, or a list that includes Observe
                  rule: "size(self) == 0 || ('*' in self ? size(self) == 1 : 'Observe' in self)"
              providerConfigRef:
                default:
                  name: default
                description: The ProviderConfig whose credentials and limits apply.
                properties:
                  name:
                    description: The object's name.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    type: string
                required:
                - name
                type: object
              writeConnectionSecretToRef:
                description: >-
                  A Secret in this namespace that receives the connection details. It is deleted
                  with this object.
                nullable: true
                properties:
                  name:
                    description: The object's name.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    type: string
                required:
                - name
                type: object
            required:
            - forProvider
            type: object
          status:
            default:
              observedGeneration: -1
            description: What Windlass last saw and did.
            properties:
              atProvider:
                description: Facts that the cloud reports about the resource.
                nullable: true
                properties:
                  arn:
                    description: The bucket's ARN.
                    nullable: true
                    type: string
                  bucketDomainName:
                    description: The bucket's global host name.
                    nullable: true
                    type: string
                  bucketRegionalDomainName:
                    description: The bucket's host name in its region.
                    nullable: true
                    type: string
                  region:
                    description: The bucket's region.
                    nullable: true
                    type: string
                type: object
              conditions:
                description: Synced and Ready, then Reconciling or Stalled while one of them applies.
                items:
                  description: >-
                    Condition contains details for one aspect of the current state of this API
                    Resource.
                  properties:
                    lastTransitionTime:
                      description: >-
                        lastTransitionTime is the last time the condition transitioned from one status
                        to another. This should be when the underlying condition changed.  If that is not
                        known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: >-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      type: string
                    observedGeneration:
                      description: >-
                        observedGeneration represents the .metadata.generation that the condition was
                        set based upon. For instance, if .metadata.generation is currently 12, but the
                        .status.conditions[x].observedGeneration is 9, the condition is out of date with
                        respect to the current state of the instance.
                      format: int64
                      type: integer
                    reason:
                      description: >-
                        reason contains a programmatic identifier indicating the reason for the
                        condition's last transition. Producers of specific condition types may define expected
                        values and meanings for this field, and whether the values are considered a
                        guaranteed API. The value should be a CamelCase string. This field may not be empty.
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                nullable: true
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              connectionSecret:
                description: The connection Secret last written, with its namespace if this object has none.
                nullable: true
                type: string
              drift:
                description: Where the cloud differs from spec and has not been put right.
                items:
                  properties:
                    actual:
                      description: The value in the cloud; left out if there is none.
                      nullable: true
                      type: string
                    desired:
                      description: The declared value; left out if there should be none.
                      nullable: true
                      type: string
                    field:
                      description: >-
                        The field's path under spec.forProvider. List items go by their name, id or
                        port.
                      type: string
                  required:
                  - field
                  type: object
                nullable: true
                type: array
              externalName:
                description: The resource's name in the cloud.
                nullable: true
                type: string
              lastHandledReconcileAt:
                description: The value of crossplane.io/reconcile-requested-at that was last acted on.
                nullable: true
                type: string
              lastLoss:
                description: >-
                  Set for good once the resource has vanished from the cloud, because its data
                  does not come back.
                nullable: true
                properties:
                  message:
                    description: What was lost.
                    type: string
                  time:
                    description: When the resource was found to be gone.
                    format: date-time
                    nullable: true
                    type: string
                required:
                - message
                type: object
              lastRepair:
                description: The most recent repair of drift.
                nullable: true
                properties:
                  changes:
                    description: Each field that was put right.
                    items:
                      properties:
                        actual:
                          description: The value in the cloud; left out if there is none.
                          nullable: true
                          type: string
                        desired:
                          description: The declared value; left out if there should be none.
                          nullable: true
                          type: string
                        field:
                          description: >-
                            The field's path under spec.forProvider. List items go by their name, id or
                            port.
                          type: string
                      required:
                      - field
                      type: object
                    type: array
                  time:
                    description: When the repair was confirmed.
                    format: date-time
                    nullable: true
                    type: string
                required:
                - changes
                type: object
              observedGeneration:
                description: >-
                  The generation of spec that this status describes; -1 until Windlass has seen
                  the object.
                format: int64
                nullable: true
                type: integer
              reason:
                description: The most telling reason among the conditions.
                nullable: true
                type: string
              record:
                description: >-
                  What Windlass remembers about the resource that this object owns. Do not edit
                  it.
                nullable: true
                properties:
                  account:
                    description: The account that holds the resource.
                    type: string
                  createRequestedAt:
                    description: When the last create was sent. It is written before the call.
                    format: date-time
                    nullable: true
                    type: string
                  digest:
                    description: >-
                      A hash of the desired state last worked through. While it holds, a difference
                      is drift rather than an edit.
                    nullable: true
                    type: string
                  firstSeenAt:
                    description: When a read first showed the result of that create.
                    format: date-time
                    nullable: true
                    type: string
                  id:
                    description: Tells this very resource from a later one of the same name.
                    nullable: true
                    type: string
                  managed:
                    description: >-
                      The fields under management, so that one removed from spec can go back to its
                      default.
                    items:
                      type: string
                    nullable: true
                    type: array
                  name:
                    description: The resource's name in the cloud.
                    type: string
                  notes:
                    additionalProperties:
                      type: string
                    description: Choices and facts that the kind keeps between reads, such as discovered subnets.
                    nullable: true
                    type: object
                  providerConfig:
                    description: The ProviderConfig that last reached the resource.
                    type: string
                  region:
                    description: The region that holds the resource.
                    type: string
                  stage:
                    description: "Requested, Adopting: a create or a claim may have reached the cloud. Configuring: it exists, and its first settings are being applied. Established. Vanished."
                    enum:
                    - Requested
                    - Adopting
                    - Configuring
                    - Established
                    - Vanished
                    type: string
                  unapplied:
                    description: Fields of that desired state that have never been applied.
                    items:
                      type: string
                    nullable: true
                    type: array
                required:
                - account
                - name
                - providerConfig
                - region
                - stage
                type: object
            type: object
        required:
        - spec
        title: Bucket
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: windlass
  name: loadbalancers.elbv2.aws.windlass.dev
spec:
  group: elbv2.aws.windlass.dev
  names:
    categories:
    - managed
    - windlass
    - aws
    kind: LoadBalancer
    plural: loadbalancers
    singular: loadbalancer
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=='Ready')].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=='Synced')].status
      name: Synced
      type: string
    - jsonPath: .status.externalName
      name: External-Name
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .spec.forProvider.region
      name: Region
      priority: 1
      type: string
    - jsonPath: .spec.forProvider.type
      name: Type
      priority: 1
      type: string
    - jsonPath: .status.atProvider.dnsName
      name: DNS-Name
      priority: 1
      type: string
    - jsonPath: .status.reason
      name: Reason
      priority: 1
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: >-
          An application or network load balancer, with its listeners, rules and target
          groups.
        properties:
          spec:
            description: The load balancer as it should be.
            properties:
              adoptionPolicy:
                default: Never
                description: >-
                  IfUnowned takes over an existing resource that bears no owner's mark. The
                  ProviderConfig must allow adoption.
                enum:
                - Never
                - IfUnowned
                type: string
              deletionPolicy:
                default: Delete
                description: >-
                  What happens to the cloud resource when this object is deleted. Orphan always
                  keeps it.
                enum:
                - Delete
                - Orphan
                type: string
              dependsOn:
                description: >-
                  Objects in this namespace that must be Ready before this one is created, and
                  that are deleted after it.
                items:
                  properties:
                    kind:
                      description: The object's kind, such as Bucket.
                      maxLength: 63
                      minLength: 1
                      type: string
                    name:
                      description: The object's name.
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                      type: string
                  required:
                  - kind
                  - name
                  type: object
                maxItems: 64
                nullable: true
                type: array
                x-kubernetes-list-map-keys:
                - kind
                - name
                x-kubernetes-list-type: map
              forProvider:
                description: The load balancer's settings. One that is left out is neither read nor managed.
                properties:
                  accessLogs:
                    description: Writes access logs to S3.
                    nullable: true
                    properties:
                      bucket:
                        description: The name of the bucket that receives the logs.
                        maxLength: 255
                        minLength: 3
                        nullable: true
                        type: string
                      bucketRef:
                        description: The Bucket in this namespace that receives the logs.
                        nullable: true
                        properties:
                          name:
                            description: The object's name.
                            maxLength: 253
                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                            type: string
                        required:
                        - name
                        type: object
                      prefix:
                        description: What the logs' keys start with.
                        maxLength: 1024
                        nullable: true
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: set exactly one of bucket, bucketRef
                      rule: "(has(self.bucket) ? 1 : 0) + (has(self.bucketRef) ? 1 : 0) == 1"
                  attributes:
                    additionalProperties:
                      maxLength: 1024
                      type: string
                    description: >-
                      AWS's own attribute keys, each managed alone. Leaving
                      deletion_protection.enabled out later does not lift it.
                    maxProperties: 100
                    nullable: true
                    type: object
                    x-kubernetes-validations:
                    - message: a key may have 317 characters at most
                      rule: self.all(key, size(key) <= 317)
                  ipAddressType:
                    description: "The address families that clients may use. Default: ipv4."
                    enum:
                    - ipv4
                    - dualstack
                    - dualstack-without-public-ipv4
                    nullable: true
                    type: string
                  listeners:
                    description: Every listener; [] means none.
                    items:
                      properties:
                        certificateArns:
                          description: Every certificate. The first is the default; the others are picked by SNI.
                          items:
                            maxLength: 2048
                            pattern: ^arn:[^\s]+$
                            type: string
                          maxItems: 101
                          minItems: 1
                          nullable: true
                          type: array
                        defaultAction:
                          description: What happens to a request that matches no rule.
                          properties:
                            fixedResponse:
                              description: Answers with a fixed body.
                              nullable: true
                              properties:
                                body:
                                  description: The body.
                                  maxLength: 1024
                                  nullable: true
                                  type: string
                                contentType:
                                  description: "Default: text/plain."
                                  enum:
                                  - text/plain
                                  - text/css
                                  - text/html
                                  - application/javascript
                                  - application/json
                                  nullable: true
                                  type: string
                                statusCode:
                                  description: A 2xx, 4xx or 5xx status.
                                  format: int32
                                  maximum: 599.0
                                  minimum: 200.0
                                  type: integer
                              required:
                              - statusCode
                              type: object
                              x-kubernetes-validations:
                              - message: statusCode must be 2xx, 4xx or 5xx; use redirect for 3xx
                                rule: self.statusCode < 300 || self.statusCode >= 400
                            forward:
                              description: Sends the request to target groups.
                              nullable: true
                              properties:
                                stickinessSeconds:
                                  description: "Keeps a client on one group for this long. Default: not at all."
                                  format: int32
                                  maximum: 604800.0
                                  minimum: 1.0
                                  nullable: true
                                  type: integer
                                targetGroups:
                                  description: The groups that share the traffic.
                                  items:
                                    properties:
                                      name:
                                        description: The name of one of this object's targetGroups.
                                        maxLength: 63
                                        pattern: ^[A-Za-z0-9]([-A-Za-z0-9]*[A-Za-z0-9])?$
                                        type: string
                                      weight:
                                        description: "The group's share, against the others' weights. Default: 1."
                                        format: int32
                                        maximum: 999.0
                                        minimum: 0.0
                                        nullable: true
                                        type: integer
                                    required:
                                    - name
                                    type: object
                                  maxItems: 5
                                  minItems: 1
                                  type: array
                              required:
                              - targetGroups
                              type: object
                            redirect:
                              description: Answers with a redirect.
                              nullable: true
                              properties:
                                host:
                                  description: "May hold #{host}. Default: the request's own."
                                  maxLength: 128
                                  minLength: 1
                                  nullable: true
                                  type: string
                                path:
                                  description: "May hold #{host}, #{path} and #{port}. Default: the request's own."
                                  maxLength: 128
                                  nullable: true
                                  pattern: ^/
                                  type: string
                                port:
                                  description: "Default: the request's own."
                                  format: int32
                                  maximum: 65535.0
                                  minimum: 1.0
                                  nullable: true
                                  type: integer
                                protocol:
                                  description: "Default: the request's own."
                                  enum:
                                  - HTTP
                                  - HTTPS
                                  nullable: true
                                  type: string
                                query:
                                  description: "The query, without its question mark. Default: the request's own."
                                  maxLength: 128
                                  nullable: true
                                  type: string
                                statusCode:
                                  description: 301 is permanent, 302 temporary.
                                  enum:
                                  - 301
                                  - 302
                                  format: int32
                                  type: integer
                              required:
                              - statusCode
                              type: object
                              x-kubernetes-validations:
                              - message: a redirect must change protocol, host, port or path, or it would loop
                                rule: has(self.protocol) || has(self.host) || has(self.port) || has(self.path)
                          type: object
                          x-kubernetes-validations:
                          - message: set exactly one of forward, redirect, fixedResponse
                            rule: "(has(self.forward) ? 1 : 0) + (has(self.redirect) ? 1 : 0) + (has(self.fixedResponse) ? 1 : 0) == 1"
                        defaultAuthenticate:
                          description: Signs the user in before defaultAction.
                          nullable: true
                          properties:
                            cognito:
                              description: Signs in with a Cognito user pool.
                              nullable: true
                              properties:
                                authenticationRequestExtraParams:
                                  additionalProperties:
                                    maxLength: 2048
                                    type: string
                                  description: More query parameters for the authorization request.
                                  maxProperties: 10
                                  nullable: true
                                  type: object
                                  x-kubernetes-validations:
                                  - message: a key may have 317 characters at most
                                    rule: self.all(key, size(key) <= 317)
                                onUnauthenticatedRequest:
                                  description: "What happens to a user who is not signed in. Default: authenticate."
                                  enum:
                                  - authenticate
                                  - allow
                                  - deny
                                  nullable: true
                                  type: string
                                scope:
                                  description: "The scopes to ask for, separated by spaces. Default: openid."
                                  maxLength: 2048
                                  minLength: 1
                                  nullable: true
                                  type: string
                                sessionCookieName:
                                  description: "Default: AWSELBAuthSessionCookie."
                                  maxLength: 256
                                  minLength: 1
                                  nullable: true
                                  type: string
                                sessionTimeout:
                                  description: "The session's length in seconds. Default: 604800."
                                  format: int64
                                  maximum: 604800.0
                                  minimum: 1.0
                                  nullable: true
                                  type: integer
                                userPoolArn:
                                  description: The user pool's ARN.
                                  maxLength: 2048
                                  pattern: ^arn:[^\s]+$
                                  type: string
                                userPoolClientId:
                                  description: The pool's client id.
                                  maxLength: 256
                                  minLength: 1
                                  type: string
                                userPoolDomain:
                                  description: The pool's domain prefix or host name.
                                  maxLength: 256
                                  minLength: 1
                                  type: string
                              required:
                              - userPoolArn
                              - userPoolClientId
                              - userPoolDomain
                              type: object
                            oidc:
                              description: Signs in with an OpenID Connect provider.
                              nullable: true
                              properties:
                                authenticationRequestExtraParams:
                                  additionalProperties:
                                    maxLength: 2048
                                    type: string
                                  description: More query parameters for the authorization request.
                                  maxProperties: 10
                                  nullable: true
                                  type: object
                                  x-kubernetes-validations:
                                  - message: a key may have 317 characters at most
                                    rule: self.all(key, size(key) <= 317)
                                authorizationEndpoint:
                                  description: The provider's authorization URL.
                                  maxLength: 2048
                                  pattern: ^https://[^\s]+$
                                  type: string
                                clientId:
                                  description: The OAuth client id.
                                  maxLength: 2048
                                  minLength: 1
                                  type: string
                                clientSecretRef:
                                  description: >-
                                    The Secret key that holds the OAuth client secret. A new value is sent to AWS
                                    when it changes.
                                  properties:
                                    key:
                                      description: The key in that Secret.
                                      maxLength: 253
                                      minLength: 1
                                      type: string
                                    name:
                                      description: The name of a Secret in this object's namespace.
                                      maxLength: 253
                                      pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                      type: string
                                  required:
                                  - key
                                  - name
                                  type: object
                                issuer:
                                  description: The provider's issuer URL.
                                  maxLength: 2048
                                  pattern: ^https://[^\s]+$
                                  type: string
                                onUnauthenticatedRequest:
                                  description: "What happens to a user who is not signed in. Default: authenticate."
                                  enum:
                                  - authenticate
                                  - allow
                                  - deny
                                  nullable: true
                                  type: string
                                scope:
                                  description: "The scopes to ask for, separated by spaces. Default: openid."
                                  maxLength: 2048
                                  minLength: 1
                                  nullable: true
                                  type: string
                                sessionCookieName:
                                  description: "Default: AWSELBAuthSessionCookie."
                                  maxLength: 256
                                  minLength: 1
                                  nullable: true
                                  type: string
                                sessionTimeout:
                                  description: "The session's length in seconds. Default: 604800."
                                  format: int64
                                  maximum: 604800.0
                                  minimum: 1.0
                                  nullable: true
                                  type: integer
                                tokenEndpoint:
                                  description: The provider's token URL.
                                  maxLength: 2048
                                  pattern: ^https://[^\s]+$
                                  type: string
                                userInfoEndpoint:
                                  description: The provider's user info URL.
                                  maxLength: 2048
                                  pattern: ^https://[^\s]+$
                                  type: string
                              required:
                              - authorizationEndpoint
                              - clientId
                              - clientSecretRef
                              - issuer
                              - tokenEndpoint
                              - userInfoEndpoint
                              type: object
                          type: object
                          x-kubernetes-validations:
                          - message: set exactly one of oidc, cognito
                            rule: "(has(self.oidc) ? 1 : 0) + (has(self.cognito) ? 1 : 0) == 1"
                        port:
                          description: The port that clients connect to.
                          format: int32
                          maximum: 65535.0
                          minimum: 1.0
                          type: integer
                        protocol:
                          description: The protocol that clients use.
                          enum:
                          - HTTP
                          - HTTPS
                          - TCP
                          - TLS
                          - UDP
                          - TCP_UDP
                          type: string
                        rules:
                          description: >-
                            Every rule; [] means none. The first match wins, and Windlass assigns the
                            priorities.
                          items:
                            properties:
                              action:
                                description: What happens to those requests.
                                properties:
                                  fixedResponse:
                                    description: Answers with a fixed body.
                                    nullable: true
                                    properties:
                                      body:
                                        description: The body.
                                        maxLength: 1024
                                        nullable: true
                                        type: string
                                      contentType:
                                        description: "Default: text/plain."
                                        enum:
                                        - text/plain
                                        - text/css
                                        - text/html
                                        - application/javascript
                                        - application/json
                                        nullable: true
                                        type: string
                                      statusCode:
                                        description: A 2xx, 4xx or 5xx status.
                                        format: int32
                                        maximum: 599.0
                                        minimum: 200.0
                                        type: integer
                                    required:
                                    - statusCode
                                    type: object
                                    x-kubernetes-validations:
                                    - message: statusCode must be 2xx, 4xx or 5xx; use redirect for 3xx
                                      rule: self.statusCode < 300 || self.statusCode >= 400
                                  forward:
                                    description: Sends the request to target groups.
                                    nullable: true
                                    properties:
                                      stickinessSeconds:
                                        description: "Keeps a client on one group for this long. Default: not at all."
                                        format: int32
                                        maximum: 604800.0
                                        minimum: 1.0
                                        nullable: true
                                        type: integer
                                      targetGroups:
                                        description: The groups that share the traffic.
                                        items:
                                          properties:
                                            name:
                                              description: The name of one of this object's targetGroups.
                                              maxLength: 63
                                              pattern: ^[A-Za-z0-9]([-A-Za-z0-9]*[A-Za-z0-9])?$
                                              type: string
                                            weight:
                                              description: "The group's share, against the others' weights. Default: 1."
                                              format: int32
                                              maximum: 999.0
                                              minimum: 0.0
                                              nullable: true
                                              type: integer
                                          required:
                                          - name
                                          type: object
                                        maxItems: 5
                                        minItems: 1
                                        type: array
                                    required:
                                    - targetGroups
                                    type: object
                                  redirect:
                                    description: Answers with a redirect.
                                    nullable: true
                                    properties:
                                      host:
                                        description: "May hold #{host}. Default: the request's own."
                                        maxLength: 128
                                        minLength: 1
                                        nullable: true
                                        type: string
                                      path:
                                        description: "May hold #{host}, #{path} and #{port}. Default: the request's own."
                                        maxLength: 128
                                        nullable: true
                                        pattern: ^/
                                        type: string
                                      port:
                                        description: "Default: the request's own."
                                        format: int32
                                        maximum: 65535.0
                                        minimum: 1.0
                                        nullable: true
                                        type: integer
                                      protocol:
                                        description: "Default: the request's own."
                                        enum:
                                        - HTTP
                                        - HTTPS
                                        nullable: true
                                        type: string
                                      query:
                                        description: "The query, without its question mark. Default: the request's own."
                                        maxLength: 128
                                        nullable: true
                                        type: string
                                      statusCode:
                                        description: 301 is permanent, 302 temporary.
                                        enum:
                                        - 301
                                        - 302
                                        format: int32
                                        type: integer
                                    required:
                                    - statusCode
                                    type: object
                                    x-kubernetes-validations:
                                    - message: a redirect must change protocol, host, port or path, or it would loop
                                      rule: has(self.protocol) || has(self.host) || has(self.port) || has(self.path)
                                type: object
                                x-kubernetes-validations:
                                - message: set exactly one of forward, redirect, fixedResponse
                                  rule: "(has(self.forward) ? 1 : 0) + (has(self.redirect) ? 1 : 0) + (has(self.fixedResponse) ? 1 : 0) == 1"
                              authenticate:
                                description: Signs the user in before the action.
                                nullable: true
                                properties:
                                  cognito:
                                    description: Signs in with a Cognito user pool.
                                    nullable: true
                                    properties:
                                      authenticationRequestExtraParams:
                                        additionalProperties:
                                          maxLength: 2048
                                          type: string
                                        description: More query parameters for the authorization request.
                                        maxProperties: 10
                                        nullable: true
                                        type: object
                                        x-kubernetes-validations:
                                        - message: a key may have 317 characters at most
                                          rule: self.all(key, size(key) <= 317)
                                      onUnauthenticatedRequest:
                                        description: "What happens to a user who is not signed in. Default: authenticate."
                                        enum:
                                        - authenticate
                                        - allow
                                        - deny
                                        nullable: true
                                        type: string
                                      scope:
                                        description: "The scopes to ask for, separated by spaces. Default: openid."
                                        maxLength: 2048
                                        minLength: 1
                                        nullable: true
                                        type: string
                                      sessionCookieName:
                                        description: "Default: AWSELBAuthSessionCookie."
                                        maxLength: 256
                                        minLength: 1
                                        nullable: true
                                        type: string
                                      sessionTimeout:
                                        description: "The session's length in seconds. Default: 604800."
                                        format: int64
                                        maximum: 604800.0
                                        minimum: 1.0
                                        nullable: true
                                        type: integer
                                      userPoolArn:
                                        description: The user pool's ARN.
                                        maxLength: 2048
                                        pattern: ^arn:[^\s]+$
                                        type: string
                                      userPoolClientId:
                                        description: The pool's client id.
                                        maxLength: 256
                                        minLength: 1
                                        type: string
                                      userPoolDomain:
                                        description: The pool's domain prefix or host name.
                                        maxLength: 256
                                        minLength: 1
                                        type: string
                                    required:
                                    - userPoolArn
                                    - userPoolClientId
                                    - userPoolDomain
                                    type: object
                                  oidc:
                                    description: Signs in with an OpenID Connect provider.
                                    nullable: true
                                    properties:
                                      authenticationRequestExtraParams:
                                        additionalProperties:
                                          maxLength: 2048
                                          type: string
                                        description: More query parameters for the authorization request.
                                        maxProperties: 10
                                        nullable: true
                                        type: object
                                        x-kubernetes-validations:
                                        - message: a key may have 317 characters at most
                                          rule: self.all(key, size(key) <= 317)
                                      authorizationEndpoint:
                                        description: The provider's authorization URL.
                                        maxLength: 2048
                                        pattern: ^https://[^\s]+$
                                        type: string
                                      clientId:
                                        description: The OAuth client id.
                                        maxLength: 2048
                                        minLength: 1
                                        type: string
                                      clientSecretRef:
                                        description: >-
                                          The Secret key that holds the OAuth client secret. A new value is sent to AWS
                                          when it changes.
                                        properties:
                                          key:
                                            description: The key in that Secret.
                                            maxLength: 253
                                            minLength: 1
                                            type: string
                                          name:
                                            description: The name of a Secret in this object's namespace.
                                            maxLength: 253
                                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                            type: string
                                        required:
                                        - key
                                        - name
                                        type: object
                                      issuer:
                                        description: The provider's issuer URL.
                                        maxLength: 2048
                                        pattern: ^https://[^\s]+$
                                        type: string
                                      onUnauthenticatedRequest:
                                        description: "What happens to a user who is not signed in. Default: authenticate."
                                        enum:
                                        - authenticate
                                        - allow
                                        - deny
                                        nullable: true
                                        type: string
                                      scope:
                                        description: "The scopes to ask for, separated by spaces. Default: openid."
                                        maxLength: 2048
                                        minLength: 1
                                        nullable: true
                                        type: string
                                      sessionCookieName:
                                        description: "Default: AWSELBAuthSessionCookie."
                                        maxLength: 256
                                        minLength: 1
                                        nullable: true
                                        type: string
                                      sessionTimeout:
                                        description: "The session's length in seconds. Default: 604800."
                                        format: int64
                                        maximum: 604800.0
                                        minimum: 1.0
                                        nullable: true
                                        type: integer
                                      tokenEndpoint:
                                        description: The provider's token URL.
                                        maxLength: 2048
                                        pattern: ^https://[^\s]+$
                                        type: string
                                      userInfoEndpoint:
                                        description: The provider's user info URL.
                                        maxLength: 2048
                                        pattern: ^https://[^\s]+$
                                        type: string
                                    required:
                                    - authorizationEndpoint
                                    - clientId
                                    - clientSecretRef
                                    - issuer
                                    - tokenEndpoint
                                    - userInfoEndpoint
                                    type: object
                                type: object
                                x-kubernetes-validations:
                                - message: set exactly one of oidc, cognito
                                  rule: "(has(self.oidc) ? 1 : 0) + (has(self.cognito) ? 1 : 0) == 1"
                              match:
                                description: "The requests that the rule takes: those that meet every field, by any one of its values."
                                minProperties: 1
                                properties:
                                  headers:
                                    description: Headers, all of which must match.
                                    items:
                                      properties:
                                        name:
                                          description: The header's name.
                                          maxLength: 40
                                          minLength: 1
                                          type: string
                                        values:
                                          description: Its values, with * and ? as wildcards.
                                          items:
                                            maxLength: 128
                                            type: string
                                          maxItems: 5
                                          minItems: 1
                                          type: array
                                      required:
                                      - name
                                      - values
                                      type: object
                                    maxItems: 5
                                    minItems: 1
                                    nullable: true
                                    type: array
                                  hosts:
                                    description: Host names, with * and ? as wildcards.
                                    items:
                                      maxLength: 128
                                      pattern: ^[-A-Za-z0-9.*?_]+$
                                      type: string
                                    maxItems: 5
                                    minItems: 1
                                    nullable: true
                                    type: array
                                  methods:
                                    description: HTTP methods, in capitals.
                                    items:
                                      maxLength: 40
                                      pattern: ^[-A-Z_]+$
                                      type: string
                                    maxItems: 5
                                    minItems: 1
                                    nullable: true
                                    type: array
                                  paths:
                                    description: Paths, with * and ? as wildcards.
                                    items:
                                      maxLength: 128
                                      pattern: ^[-A-Za-z0-9_.$/~"'@:+&*?]+$
                                      type: string
                                    maxItems: 5
                                    minItems: 1
                                    nullable: true
                                    type: array
                                  queries:
                                    description: Query parameters, any of which may match.
                                    items:
                                      properties:
                                        key:
                                          description: "The parameter's name. Default: any."
                                          maxLength: 128
                                          minLength: 1
                                          nullable: true
                                          type: string
                                        value:
                                          description: Its value, with * and ? as wildcards.
                                          maxLength: 128
                                          minLength: 1
                                          type: string
                                      required:
                                      - value
                                      type: object
                                    maxItems: 5
                                    minItems: 1
                                    nullable: true
                                    type: array
                                  sourceIps:
                                    description: Client addresses, as CIDR blocks.
                                    items:
                                      maxLength: 64
                                      type: string
                                    maxItems: 5
                                    minItems: 1
                                    nullable: true
                                    type: array
                                type: object
                                x-kubernetes-validations:
                                - message: AWS allows five match values in a rule; split it into two rules
                                  rule: "(has(self.hosts) ? size(self.hosts) : 0) + (has(self.paths) ? size(self.paths) : 0) + (has(self.methods) ? size(self.methods) : 0) + (has(self.queries) ? size(self.queries) : 0) + (has(self.sourceIps) ? size(self.sourceIps) : 0) + (has(self.headers) ? size(self.headers) : 0) <= 5"
                            required:
                            - action
                            - match
                            type: object
                          maxItems: 500
                          nullable: true
                          type: array
                        sslPolicy:
                          description: "The TLS security policy. Default: ELBSecurityPolicy-2016-08."
                          maxLength: 256
                          minLength: 1
                          nullable: true
                          type: string
                      required:
                      - defaultAction
                      - port
                      - protocol
                      type: object
                      x-kubernetes-validations:
                      - message: certificateArns is required for HTTPS and TLS, and allowed for no other protocol
                        rule: (self.protocol in ['HTTPS', 'TLS']) == has(self.certificateArns)
                      - message: sslPolicy needs protocol HTTPS or TLS
                        rule: self.protocol in ['HTTPS', 'TLS'] || !has(self.sslPolicy)
                      - message: a network listener takes no rules, and its defaultAction must be forward
                        rule: >-
                          self.protocol in ['HTTP', 'HTTPS'] || (has(self.defaultAction.forward) &&
                          !has(self.rules))
                      - message: authenticate needs protocol HTTPS
                        rule: >-
                          self.protocol == 'HTTPS' || (!has(self.defaultAuthenticate) &&
                          (!has(self.rules) || self.rules.all(r, !has(r.authenticate))))
                    maxItems: 100
                    nullable: true
                    type: array
                    x-kubernetes-list-map-keys:
                    - port
                    x-kubernetes-list-type: map
                  region:
                    description: The load balancer's region. It cannot be changed.
                    maxLength: 32
                    pattern: ^[a-z0-9]+(-[a-z0-9]+)*$
                    type: string
                    x-kubernetes-validations:
                    - message: region cannot be changed in place; declare a second object and remove this one
                      rule: self == oldSelf
                  scheme:
                    default: internal
                    description: Whether it has public addresses. It cannot be changed.
                    enum:
                    - internal
                    - internet-facing
                    type: string
                    x-kubernetes-validations:
                    - message: scheme cannot be changed in place; declare a second object and remove this one
                      rule: self == oldSelf
                  securityGroupIds:
                    description: >-
                      The security groups. With none, AWS gives an application load balancer the
                      VPC's default group.
                    items:
                      maxLength: 32
                      pattern: ^sg-[0-9a-z]+$
                      type: string
                    maxItems: 16
                    nullable: true
                    type: array
                  subnetIds:
                    description: The subnets, one to a zone.
                    items:
                      maxLength: 32
                      pattern: ^subnet-[0-9a-z]+$
                      type: string
                    maxItems: 32
                    minItems: 1
                    nullable: true
                    type: array
                  subnetMappings:
                    description: The subnets, one to a zone, with fixed addresses for a network load balancer.
                    items:
                      properties:
                        allocationId:
                          description: The Elastic IP of an internet-facing network load balancer.
                          maxLength: 32
                          nullable: true
                          pattern: ^eipalloc-[0-9a-z]+$
                          type: string
                        ipv6Address:
                          description: The IPv6 address of a dual-stack network load balancer.
                          format: ipv6
                          maxLength: 45
                          nullable: true
                          type: string
                        privateIPv4Address:
                          description: The address of an internal network load balancer.
                          format: ipv4
                          maxLength: 15
                          nullable: true
                          type: string
                        subnetId:
                          description: The subnet.
                          maxLength: 32
                          pattern: ^subnet-[0-9a-z]+$
                          type: string
                      required:
                      - subnetId
                      type: object
                    maxItems: 32
                    minItems: 1
                    nullable: true
                    type: array
                    x-kubernetes-list-map-keys:
                    - subnetId
                    x-kubernetes-list-type: map
                  tags:
                    additionalProperties:
                      maxLength: 256
                      type: string
                    description: >-
                      Tags for the load balancer and its target groups. Others are removed, apart
                      from aws:* and the ProviderConfig's ignoreTags.
                    maxProperties: 50
                    nullable: true
                    type: object
                    x-kubernetes-validations:
                    - message: tags that start with windlass.dev/ are set by Windlass alone
                      rule: self.all(key, !key.startsWith('windlass.dev/'))
                    - message: "tags that start with aws: are reserved by AWS"
                      rule: self.all(key, !key.startsWith('aws:'))
                    - message: a key may have 317 characters at most
                      rule: self.all(key, size(key) <= 317)
                  targetGroups:
                    description: The target groups that listeners and rules forward to.
                    items:
                      properties:
                        attributes:
                          additionalProperties:
                            maxLength: 1024
                            type: string
                          description: AWS's own attribute keys, each managed alone.
                          maxProperties: 100
                          nullable: true
                          type: object
                          x-kubernetes-validations:
                          - message: a key may have 317 characters at most
                            rule: self.all(key, size(key) <= 317)
                        externalName:
                          description: >-
                            The name in AWS, in place of the derived one. Give it to adopt an existing
                            group.
                          maxLength: 32
                          nullable: true
                          pattern: ^[A-Za-z0-9]([-A-Za-z0-9]*[A-Za-z0-9])?$
                          type: string
                        healthCheck:
                          description: How targets are checked. Each field is managed alone.
                          nullable: true
                          properties:
                            healthyThresholdCount:
                              description: Good checks in a row that make a target healthy.
                              format: int32
                              maximum: 10.0
                              minimum: 2.0
                              nullable: true
                              type: integer
                            intervalSeconds:
                              description: The time between checks.
                              format: int32
                              maximum: 300.0
                              minimum: 5.0
                              nullable: true
                              type: integer
                            path:
                              description: The path of an HTTP check.
                              maxLength: 1024
                              nullable: true
                              pattern: ^/
                              type: string
                            port:
                              description: A port number, or traffic-port, the default.
                              maxLength: 12
                              nullable: true
                              x-kubernetes-int-or-string: true
                            protocol:
                              description: "Default: HTTP for an application load balancer, TCP for a network one."
                              enum:
                              - HTTP
                              - HTTPS
                              - TCP
                              nullable: true
                              type: string
                            successCodes:
                              description: The HTTP or gRPC codes of a good check, such as "200", "200,204" or "200-299".
                              maxLength: 256
                              nullable: true
                              pattern: ^[0-9]+([-,][0-9]+)*$
                              type: string
                            timeoutSeconds:
                              description: How long a check may take.
                              format: int32
                              maximum: 120.0
                              minimum: 2.0
                              nullable: true
                              type: integer
                            unhealthyThresholdCount:
                              description: Failed checks in a row that make a target unhealthy.
                              format: int32
                              maximum: 10.0
                              minimum: 2.0
                              nullable: true
                              type: integer
                          type: object
                          x-kubernetes-validations:
                          - message: timeoutSeconds cannot exceed intervalSeconds
                            rule: "!has(self.timeoutSeconds) || !has(self.intervalSeconds) || self.timeoutSeconds <= self.intervalSeconds"
                        ipAddressType:
                          description: "The targets' address family. Default: ipv4. An edit replaces the group."
                          enum:
                          - ipv4
                          - ipv6
                          nullable: true
                          type: string
                        name:
                          description: >-
                            The name that this object's listeners and rules use. The name in AWS is derived
                            from it.
                          maxLength: 63
                          pattern: ^[A-Za-z0-9]([-A-Za-z0-9]*[A-Za-z0-9])?$
                          type: string
                        port:
                          description: The targets' port, unless a target gives its own. An edit replaces the group.
                          format: int32
                          maximum: 65535.0
                          minimum: 1.0
                          type: integer
                        protocol:
                          description: The protocol towards the targets. An edit replaces the group.
                          enum:
                          - HTTP
                          - HTTPS
                          - TCP
                          - TLS
                          - UDP
                          - TCP_UDP
                          type: string
                        protocolVersion:
                          description: "The HTTP version towards the targets. Default: HTTP1. An edit replaces the group."
                          enum:
                          - HTTP1
                          - HTTP2
                          - GRPC
                          nullable: true
                          type: string
                        targetType:
                          description: "What a target's id is. Default: ip. An edit replaces the group."
                          enum:
                          - ip
                          - instance
                          nullable: true
                          type: string
                        targets:
                          description: Every target; [] means none. Left out, someone else registers them.
                          items:
                            properties:
                              id:
                                description: An IP address in the VPC, or an instance id.
                                maxLength: 64
                                minLength: 1
                                type: string
                              port:
                                description: "Default: the group's port."
                                format: int32
                                maximum: 65535.0
                                minimum: 1.0
                                nullable: true
                                type: integer
                            required:
                            - id
                            type: object
                          maxItems: 3000
                          nullable: true
                          type: array
                      required:
                      - name
                      - port
                      - protocol
                      type: object
                      x-kubernetes-validations:
                      - message: protocolVersion needs protocol HTTP or HTTPS
                        rule: "!has(self.protocolVersion) || self.protocol in ['HTTP', 'HTTPS']"
                    maxItems: 100
                    nullable: true
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  type:
                    default: application
                    description: application routes HTTP; network routes TCP and UDP. It cannot be changed.
                    enum:
                    - application
                    - network
                    type: string
                    x-kubernetes-validations:
                    - message: type cannot be changed in place; declare a second object and remove this one
                      rule: self == oldSelf
                  vpcId:
                    description: >-
                      The VPC, or "default" for the region's default VPC. Unless subnets are listed,
                      they are discovered in it once, by the tag kubernetes.io/role/elb or
                      kubernetes.io/role/internal-elb.
                    maxLength: 32
                    nullable: true
                    pattern: ^(default|vpc-[0-9a-z]+)$
                    type: string
                  webAclArn:
                    description: The ARN of the WAFv2 web ACL in front of it; "" means none.
                    maxLength: 2048
                    nullable: true
                    pattern: ^(arn:[^\s]+)?$
                    type: string
                required:
                - region
                type: object
                x-kubernetes-validations:
                - message: set either subnetIds or subnetMappings
                  rule: "!has(self.subnetIds) || !has(self.subnetMappings)"
                - message: "an application load balancer needs subnets in two zones: add one to subnetIds or subnetMappings"
                  rule: >-
                    self.type != 'application' || ((!has(self.subnetIds) || size(self.subnetIds) >=
                    2) && (!has(self.subnetMappings) || size(self.subnetMappings) >= 2))
                - message: "listeners: protocol must be HTTP or HTTPS for type application, and TCP, TLS, UDP or TCP_UDP for type network"
                  rule: "!has(self.listeners) || self.listeners.all(l, (l.protocol in ['HTTP', 'HTTPS']) == (self.type == 'application'))"
                - message: "targetGroups: protocol must be HTTP or HTTPS for type application, and TCP, TLS, UDP or TCP_UDP for type network"
                  rule: "!has(self.targetGroups) || self.targetGroups.all(g, (g.protocol in ['HTTP', 'HTTPS']) == (self.type == 'application'))"
                - message: webAclArn needs type application
                  rule: self.type == 'application' || !has(self.webAclArn)
              managementPolicies:
                default:
                - "*"
                description: >-
                  What Windlass may do in the cloud. [Observe] only watches and reports; an empty
                  list pauses the object.
                items:
                  enum:
                  - "*"
                  - Observe
                  - Create
                  - Update
                  - Delete
                  - LateInitialize
                  type: string
                maxItems: 6
                type: array
                x-kubernetes-validations:
                - message: give ['*'] alone, or a list that includes Observe
                  rule: "size(self) == 0 || ('*' in self ? size(self) == 1 : 'Observe' in self)"
              providerConfigRef:
                default:
                  name: default
                description: The ProviderConfig whose credentials and limits apply.
                properties:
                  name:
                    description: The object's name.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    type: string
                required:
                - name
                type: object
              writeConnectionSecretToRef:
                description: >-
                  A Secret in this namespace that receives the connection details. It is deleted
                  with this object.
                nullable: true
                properties:
                  name:
                    description: The object's name.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    type: string
                required:
                - name
                type: object
            required:
            - forProvider
            type: object
          status:
            default:
              observedGeneration: -1
            description: What Windlass last saw and did.
            properties:
              atProvider:
                description: Facts that the cloud reports about the resource.
                nullable: true
                properties:
                  arn:
                    description: The load balancer's ARN.
                    nullable: true
                    type: string
                  canonicalHostedZoneId:
                    description: The hosted zone for a Route 53 alias to it.
                    nullable: true
                    type: string
                  dnsName:
                    description: The host name that clients use.
                    nullable: true
                    type: string
                  state:
                    description: provisioning, active, active_impaired or failed.
                    nullable: true
                    type: string
                  subnetIds:
                    description: The subnets that it is in.
                    items:
                      type: string
                    nullable: true
                    type: array
                  targetGroups:
                    description: The declared target groups that exist.
                    items:
                      properties:
                        arn:
                          description: The group's ARN.
                          type: string
                        name:
                          description: The group's name in spec.
                          type: string
                      required:
                      - arn
                      - name
                      type: object
                    nullable: true
                    type: array
                  vpcId:
                    description: The VPC that it is in.
                    nullable: true
                    type: string
                type: object
              conditions:
                description: Synced and Ready, then Reconciling or Stalled while one of them applies.
                items:
                  description: >-
                    Condition contains details for one aspect of the current state of this API
                    Resource.
                  properties:
                    lastTransitionTime:
                      description: >-
                        lastTransitionTime is the last time the condition transitioned from one status
                        to another. This should be when the underlying condition changed.  If that is not
                        known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: >-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      type: string
                    observedGeneration:
                      description: >-
                        observedGeneration represents the .metadata.generation that the condition was
                        set based upon. For instance, if .metadata.generation is currently 12, but the
                        .status.conditions[x].observedGeneration is 9, the condition is out of date with
                        respect to the current state of the instance.
                      format: int64
                      type: integer
                    reason:
                      description: >-
                        reason contains a programmatic identifier indicating the reason for the
                        condition's last transition. Producers of specific condition types may define expected
                        values and meanings for this field, and whether the values are considered a
                        guaranteed API. The value should be a CamelCase string. This field may not be empty.
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                nullable: true
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              connectionSecret:
                description: The connection Secret last written, with its namespace if this object has none.
                nullable: true
                type: string
              drift:
                description: Where the cloud differs from spec and has not been put right.
                items:
                  properties:
                    actual:
                      description: The value in the cloud; left out if there is none.
                      nullable: true
                      type: string
                    desired:
                      description: The declared value; left out if there should be none.
                      nullable: true
                      type: string
                    field:
                      description: >-
                        The field's path under spec.forProvider. List items go by their name, id or
                        port.
                      type: string
                  required:
                  - field
                  type: object
                nullable: true
                type: array
              externalName:
                description: The resource's name in the cloud.
                nullable: true
                type: string
              lastHandledReconcileAt:
                description: The value of crossplane.io/reconcile-requested-at that was last acted on.
                nullable: true
                type: string
              lastLoss:
                description: >-
                  Set for good once the resource has vanished from the cloud, because its data
                  does not come back.
                nullable: true
                properties:
                  message:
                    description: What was lost.
                    type: string
                  time:
                    description: When the resource was found to be gone.
                    format: date-time
                    nullable: true
                    type: string
                required:
                - message
                type: object
              lastRepair:
                description: The most recent repair of drift.
                nullable: true
                properties:
                  changes:
                    description: Each field that was put right.
                    items:
                      properties:
                        actual:
                          description: The value in the cloud; left out if there is none.
                          nullable: true
                          type: string
                        desired:
                          description: The declared value; left out if there should be none.
                          nullable: true
                          type: string
                        field:
                          description: >-
                            The field's path under spec.forProvider. List items go by their name, id or
                            port.
                          type: string
                      required:
                      - field
                      type: object
                    type: array
                  time:
                    description: When the repair was confirmed.
                    format: date-time
                    nullable: true
                    type: string
                required:
                - changes
                type: object
              observedGeneration:
                description: >-
                  The generation of spec that this status describes; -1 until Windlass has seen
                  the object.
                format: int64
                nullable: true
                type: integer
              reason:
                description: The most telling reason among the conditions.
                nullable: true
                type: string
              record:
                description: >-
                  What Windlass remembers about the resource that this object owns. Do not edit
                  it.
                nullable: true
                properties:
                  account:
                    description: The account that holds the resource.
                    type: string
                  createRequestedAt:
                    description: When the last create was sent. It is written before the call.
                    format: date-time
                    nullable: true
                    type: string
                  digest:
                    description: >-
                      A hash of the desired state last worked through. While it holds, a difference
                      is drift rather than an edit.
                    nullable: true
                    type: string
                  firstSeenAt:
                    description: When a read first showed the result of that create.
                    format: date-time
                    nullable: true
                    type: string
                  id:
                    description: Tells this very resource from a later one of the same name.
                    nullable: true
                    type: string
                  managed:
                    description: >-
                      The fields under management, so that one removed from spec can go back to its
                      default.
                    items:
                      type: string
                    nullable: true
                    type: array
                  name:
                    description: The resource's name in the cloud.
                    type: string
                  notes:
                    additionalProperties:
                      type: string
                    description: Choices and facts that the kind keeps between reads, such as discovered subnets.
                    nullable: true
                    type: object
                  providerConfig:
                    description: The ProviderConfig that last reached the resource.
                    type: string
                  region:
                    description: The region that holds the resource.
                    type: string
                  stage:
                    description: "Requested, Adopting: a create or a claim may have reached the cloud. Configuring: it exists, and its first settings are being applied. Established. Vanished."
                    enum:
                    - Requested
                    - Adopting
                    - Configuring
                    - Established
                    - Vanished
                    type: string
                  unapplied:
                    description: Fields of that desired state that have never been applied.
                    items:
                      type: string
                    nullable: true
                    type: array
                required:
                - account
                - name
                - providerConfig
                - region
                - stage
                type: object
            type: object
        required:
        - spec
        title: LoadBalancer
        type: object
    served: true
    storage: true
    subresources:
      status: {}
