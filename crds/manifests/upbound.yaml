---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: windlass
    windlass.dev/served: "true"
  name: providerconfigs.aws.upbound.io
spec:
  group: aws.upbound.io
  names:
    categories:
    - crossplane
    - providerconfig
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
    - jsonPath: .status.namespaces
      name: Namespaces
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .spec.allow.kinds
      name: Kinds
      priority: 1
      type: string
    - jsonPath: .spec.allow.regions
      name: Regions
      priority: 1
      type: string
    - jsonPath: .spec.allow.namePrefix
      name: Name-Prefix
      priority: 1
      type: string
    - jsonPath: .status.reason
      name: Reason
      priority: 1
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: Crossplane's AWS ProviderConfig, served by Windlass.
        properties:
          spec:
            description: Credentials for one AWS account.
            properties:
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
                    tags:
                      description: Not supported.
                      items:
                        properties:
                          key:
                            description: The tag's key.
                            maxLength: 128
                            type: string
                          value:
                            description: The tag's value.
                            maxLength: 256
                            type: string
                        required:
                        - key
                        - value
                        type: object
                      maxItems: 50
                      nullable: true
                      type: array
                    transitiveTagKeys:
                      description: Not supported.
                      items:
                        maxLength: 128
                        type: string
                      maxItems: 50
                      nullable: true
                      type: array
                  required:
                  - roleARN
                  type: object
                  x-kubernetes-validations:
                  - message: Windlass sends no session tags; remove tags and transitiveTagKeys
                    rule: "!has(self.tags) && !has(self.transitiveTagKeys)"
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
                    description: As in Crossplane, IRSA and PodIdentity both stand for the SDK's default chain.
                    enum:
                    - Secret
                    - IRSA
                    - PodIdentity
                    - WebIdentity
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
                - message: source WebIdentity needs webIdentity
                  rule: self.source != 'WebIdentity' || has(self.webIdentity)
              endpoint:
                description: Sends every call somewhere other than AWS's public endpoints.
                nullable: true
                properties:
                  hostnameImmutable:
                    description: True keeps the bucket's name out of the host name, like s3_use_path_style.
                    nullable: true
                    type: boolean
                  partitionId:
                    description: Not supported.
                    maxLength: 63
                    nullable: true
                    type: string
                  services:
                    description: If given, it must name s3. Every call goes to the endpoint, STS's too.
                    items:
                      maxLength: 63
                      type: string
                    maxItems: 400
                    nullable: true
                    type: array
                  signingMethod:
                    description: Not supported.
                    maxLength: 63
                    nullable: true
                    type: string
                  signingName:
                    description: Not supported.
                    maxLength: 63
                    nullable: true
                    type: string
                  signingRegion:
                    description: Not supported.
                    maxLength: 63
                    nullable: true
                    type: string
                  source:
                    description: Has no effect.
                    enum:
                    - ServiceMetadata
                    - Custom
                    nullable: true
                    type: string
                  url:
                    description: Where calls go.
                    properties:
                      static:
                        description: The base URL.
                        maxLength: 2048
                        pattern: ^https?://[^\s@?#]+$
                        type: string
                      type:
                        description: Only Static is supported.
                        enum:
                        - Static
                        type: string
                    required:
                    - static
                    - type
                    type: object
                required:
                - url
                type: object
                x-kubernetes-validations:
                - message: Windlass sends every call to the endpoint; add s3 to services
                  rule: "!has(self.services) || 's3' in self.services"
                - message: >-
                    Windlass signs for the bucket's own region; remove partitionId, signingName,
                    signingRegion and signingMethod
                  rule: "!has(self.partitionId) && !has(self.signingName) && !has(self.signingRegion) && !has(self.signingMethod)"
              reconciliationPolicy:
                description: Not supported.
                nullable: true
                properties:
                  exponentialFailureRateLimiter:
                    additionalProperties:
                      maxLength: 32
                      type: string
                    description: Not supported.
                    maxProperties: 2
                    nullable: true
                    type: object
                    x-kubernetes-validations:
                    - message: a key may have 317 characters at most
                      rule: self.all(key, size(key) <= 317)
                type: object
                x-kubernetes-validations:
                - message: Windlass has its own back-off; remove reconciliationPolicy
                  rule: "false"
              s3_use_path_style:
                description: Puts the bucket's name in the path instead of the host name.
                nullable: true
                type: boolean
              skip_credentials_validation:
                description: "Not needed: where STS does not answer, Windlass tries the credentials on S3."
                nullable: true
                type: boolean
              skip_metadata_api_check:
                description: "Not needed: Windlass does not probe the instance metadata service."
                nullable: true
                type: boolean
              skip_region_validation:
                description: "Not needed: Windlass keeps no list of regions."
                nullable: true
                type: boolean
              skip_requesting_account_id:
                description: Has no effect, as in Crossplane.
                nullable: true
                type: boolean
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
              namespaces:
                description: The namespaces whose objects may use it, or * for all.
                items:
                  type: string
                nullable: true
                type: array
              observedGeneration:
                description: >-
                  The generation of spec that this status describes; -1 until Windlass has seen
                  the object.
                format: int64
                nullable: true
                type: integer
              problems:
                description: Each problem behind the Reconciling or Stalled condition.
                items:
                  properties:
                    code:
                      description: The cloud's own error code.
                      nullable: true
                      type: string
                    field:
                      description: >-
                        The path under spec.forProvider of the field that it is about. List items go by
                        their name, id or port.
                      nullable: true
                      type: string
                    message:
                      description: The cause and the remedy.
                      type: string
                    reason:
                      description: The kind of problem, as one CamelCase word.
                      type: string
                  required:
                  - message
                  - reason
                  type: object
                nullable: true
                type: array
              reason:
                description: The most telling reason among the conditions.
                nullable: true
                type: string
              shard:
                description: >-
                  The shard that holds it; left out for the default one. It follows the label
                  windlass.dev/shard once the last holder has stopped.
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
    windlass.dev/served: "true"
  name: buckets.s3.aws.upbound.io
spec:
  group: s3.aws.upbound.io
  names:
    categories:
    - crossplane
    - managed
    - aws
    kind: Bucket
    plural: buckets
    singular: bucket
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=='Synced')].status
      name: Synced
      type: string
    - jsonPath: .status.conditions[?(@.type=='Ready')].status
      name: Ready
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
    - jsonPath: .status.account
      name: Account
      priority: 1
      type: string
    - jsonPath: .spec.providerConfigRef.name
      name: ProviderConfig
      priority: 1
      type: string
    - jsonPath: .status.reason
      name: Reason
      priority: 1
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: Crossplane's S3 Bucket, served by Windlass.
        properties:
          spec:
            description: The bucket as it should be.
            properties:
              deletionPolicy:
                default: Delete
                description: What happens to the bucket when this object is deleted. Orphan always keeps it.
                enum:
                - Delete
                - Orphan
                type: string
              forProvider:
                description: The bucket's settings.
                properties:
                  bucketNamespace:
                    description: Only global is supported.
                    enum:
                    - global
                    nullable: true
                    type: string
                  forceDestroy:
                    description: "Lets deletion destroy every object and version in the bucket first. Default: false."
                    nullable: true
                    type: boolean
                  objectLockEnabled:
                    description: Turns on Object Lock, and versioning with it. S3 can never turn it off.
                    nullable: true
                    type: boolean
                  region:
                    description: The bucket's region. It cannot be changed.
                    maxLength: 32
                    pattern: ^[a-z0-9]+(-[a-z0-9]+)*$
                    type: string
                    x-kubernetes-validations:
                    - message: region cannot be changed in place; declare a second object and remove this one
                      rule: self == oldSelf
                  tags:
                    additionalProperties:
                      maxLength: 256
                      type: string
                    description: >-
                      The bucket's tags, to which the three crossplane-* tags are added. Others are
                      removed.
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
                required:
                - region
                type: object
              initProvider:
                description: Only an empty one is supported.
                nullable: true
                properties:
                  bucketNamespace:
                    description: Not supported.
                    maxLength: 63
                    nullable: true
                    type: string
                  forceDestroy:
                    description: Not supported.
                    nullable: true
                    type: boolean
                  objectLockEnabled:
                    description: Not supported.
                    nullable: true
                    type: boolean
                  tags:
                    additionalProperties:
                      maxLength: 256
                      type: string
                    description: Not supported.
                    maxProperties: 50
                    nullable: true
                    type: object
                    x-kubernetes-validations:
                    - message: a key may have 317 characters at most
                      rule: self.all(key, size(key) <= 317)
                type: object
                x-kubernetes-validations:
                - message: Windlass does not support initProvider; move its fields to forProvider
                  rule: "!has(self.tags) && !has(self.forceDestroy) && !has(self.objectLockEnabled) && !has(self.bucketNamespace)"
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
                description: The aws.upbound.io ProviderConfig whose credentials apply.
                properties:
                  name:
                    description: The ProviderConfig's name.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    type: string
                  policy:
                    description: Has no effect, as in Crossplane.
                    nullable: true
                    properties:
                      resolution:
                        description: Has no effect.
                        enum:
                        - Required
                        - Optional
                        nullable: true
                        type: string
                      resolve:
                        description: Has no effect.
                        enum:
                        - Always
                        - IfNotPresent
                        nullable: true
                        type: string
                    type: object
                required:
                - name
                type: object
              writeConnectionSecretToRef:
                description: A Secret that receives the connection details. It is deleted with this object.
                nullable: true
                properties:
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
                - name
                - namespace
                type: object
            required:
            - forProvider
            type: object
          status:
            default:
              observedGeneration: -1
            description: What Windlass last saw and did.
            properties:
              account:
                description: The account that the resource is in, or is to be created in.
                nullable: true
                type: string
              adoptedBy:
                description: The owner tag of the object that has taken this object's resource over.
                nullable: true
                type: string
              atProvider:
                description: Facts that the cloud reports about the resource.
                nullable: true
                properties:
                  accelerationStatus:
                    description: Whether Transfer Acceleration is on.
                    nullable: true
                    type: string
                  arn:
                    description: The bucket's ARN.
                    nullable: true
                    type: string
                  bucketDomainName:
                    description: The bucket's global host name.
                    nullable: true
                    type: string
                  bucketNamespace:
                    description: Always global.
                    nullable: true
                    type: string
                  bucketRegion:
                    description: The bucket's region.
                    nullable: true
                    type: string
                  bucketRegionalDomainName:
                    description: The bucket's host name in its region.
                    nullable: true
                    type: string
                  corsRule:
                    description: The CORS rules.
                    items:
                      properties:
                        allowedHeaders:
                          description: Headers that they may send.
                          items:
                            type: string
                          nullable: true
                          type: array
                        allowedMethods:
                          description: Methods that they may use.
                          items:
                            type: string
                          type: array
                        allowedOrigins:
                          description: Origins that may make requests.
                          items:
                            type: string
                          type: array
                        exposeHeaders:
                          description: Headers that they may read.
                          items:
                            type: string
                          nullable: true
                          type: array
                        maxAgeSeconds:
                          description: How long a browser may keep the answer to a preflight request.
                          format: int32
                          nullable: true
                          type: integer
                      required:
                      - allowedMethods
                      - allowedOrigins
                      type: object
                    nullable: true
                    type: array
                  forceDestroy:
                    description: As declared.
                    nullable: true
                    type: boolean
                  formerKmsKeyIds:
                    description: >-
                      The keys that it had before. Older objects may need them, so their Keys are not
                      deleted.
                    items:
                      type: string
                    nullable: true
                    type: array
                  grant:
                    description: The bucket's ACL.
                    items:
                      properties:
                        id:
                          description: The grantee's canonical user id.
                          nullable: true
                          type: string
                        permissions:
                          description: What is granted.
                          items:
                            type: string
                          type: array
                        type:
                          description: CanonicalUser or Group.
                          type: string
                        uri:
                          description: The group's URI.
                          nullable: true
                          type: string
                      required:
                      - permissions
                      - type
                      type: object
                    nullable: true
                    type: array
                  hostedZoneId:
                    description: The Route 53 zone of the region's website endpoint.
                    nullable: true
                    type: string
                  id:
                    description: The bucket's name.
                    nullable: true
                    type: string
                  kmsKeyId:
                    description: >-
                      The KMS key that encrypts new objects, as last read while encryption was
                      declared.
                    nullable: true
                    type: string
                  lifecycleRule:
                    description: The lifecycle rules.
                    items:
                      properties:
                        abortIncompleteMultipartUploadDays:
                          description: When unfinished uploads are dropped.
                          format: int32
                          nullable: true
                          type: integer
                        enabled:
                          description: Whether it is in force.
                          type: boolean
                        expiration:
                          description: When objects expire.
                          items:
                            properties:
                              date:
                                description: On this date.
                                nullable: true
                                type: string
                              days:
                                description: After this many days.
                                format: int32
                                nullable: true
                                type: integer
                              expiredObjectDeleteMarker:
                                description: Whether delete markers that hide no version are removed.
                                nullable: true
                                type: boolean
                              storageClass:
                                description: The storage class to move to.
                                nullable: true
                                type: string
                            type: object
                          type: array
                        id:
                          description: The rule's name.
                          type: string
                        noncurrentVersionExpiration:
                          description: When old versions expire.
                          items:
                            properties:
                              date:
                                description: On this date.
                                nullable: true
                                type: string
                              days:
                                description: After this many days.
                                format: int32
                                nullable: true
                                type: integer
                              expiredObjectDeleteMarker:
                                description: Whether delete markers that hide no version are removed.
                                nullable: true
                                type: boolean
                              storageClass:
                                description: The storage class to move to.
                                nullable: true
                                type: string
                            type: object
                          type: array
                        noncurrentVersionTransition:
                          description: When old versions change storage class.
                          items:
                            properties:
                              date:
                                description: On this date.
                                nullable: true
                                type: string
                              days:
                                description: After this many days.
                                format: int32
                                nullable: true
                                type: integer
                              expiredObjectDeleteMarker:
                                description: Whether delete markers that hide no version are removed.
                                nullable: true
                                type: boolean
                              storageClass:
                                description: The storage class to move to.
                                nullable: true
                                type: string
                            type: object
                          type: array
                        prefix:
                          description: The key prefix that it applies to.
                          nullable: true
                          type: string
                        tags:
                          additionalProperties:
                            type: string
                          description: The object tags that it applies to.
                          nullable: true
                          type: object
                        transition:
                          description: When objects change storage class.
                          items:
                            properties:
                              date:
                                description: On this date.
                                nullable: true
                                type: string
                              days:
                                description: After this many days.
                                format: int32
                                nullable: true
                                type: integer
                              expiredObjectDeleteMarker:
                                description: Whether delete markers that hide no version are removed.
                                nullable: true
                                type: boolean
                              storageClass:
                                description: The storage class to move to.
                                nullable: true
                                type: string
                            type: object
                          type: array
                      required:
                      - enabled
                      - expiration
                      - id
                      - noncurrentVersionExpiration
                      - noncurrentVersionTransition
                      - transition
                      type: object
                    nullable: true
                    type: array
                  objectLockEnabled:
                    description: Whether Object Lock is on.
                    nullable: true
                    type: boolean
                  policy:
                    description: The bucket policy.
                    nullable: true
                    type: string
                  region:
                    description: The bucket's region.
                    nullable: true
                    type: string
                  requestPayer:
                    description: Who pays for requests.
                    nullable: true
                    type: string
                  tags:
                    additionalProperties:
                      type: string
                    description: The bucket's tags, without Windlass's own.
                    nullable: true
                    type: object
                  tagsAll:
                    additionalProperties:
                      type: string
                    description: The same.
                    nullable: true
                    type: object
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
                  action:
                    description: The call that they made.
                    nullable: true
                    type: string
                  actor:
                    description: Who last changed the resource before the repair, if an event has told.
                    nullable: true
                    type: string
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
                  generation:
                    description: The generation of spec that the repair restored.
                    format: int64
                    nullable: true
                    type: integer
                  overwritten:
                    description: >-
                      What the repaired fields held in the cloud, as JSON in the shape of
                      spec.forProvider. windlass drift reads it.
                    nullable: true
                    type: string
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
              problems:
                description: Each problem behind the Reconciling or Stalled condition.
                items:
                  properties:
                    code:
                      description: The cloud's own error code.
                      nullable: true
                      type: string
                    field:
                      description: >-
                        The path under spec.forProvider of the field that it is about. List items go by
                        their name, id or port.
                      nullable: true
                      type: string
                    message:
                      description: The cause and the remedy.
                      type: string
                    reason:
                      description: The kind of problem, as one CamelCase word.
                      type: string
                  required:
                  - message
                  - reason
                  type: object
                nullable: true
                type: array
              reason:
                description: The most telling reason among the conditions.
                nullable: true
                type: string
              recentWrites:
                description: >-
                  The last few writes to the cloud, oldest first. The operator's log has every
                  write in full.
                items:
                  properties:
                    actor:
                      description: For a repair, who had changed the resource, if an event has told.
                      nullable: true
                      type: string
                    actual:
                      description: The start of that field's value before the call.
                      nullable: true
                      type: string
                    call:
                      description: The call, by its name in IAM.
                      type: string
                    cause:
                      description: Why it was made.
                      enum:
                      - edit
                      - repair
                      - deletion
                      type: string
                    desired:
                      description: The start of the value that was written.
                      nullable: true
                      type: string
                    error:
                      description: The cloud's error code, or else Windlass's reason.
                      nullable: true
                      type: string
                    field:
                      description: The first field that it changed.
                      nullable: true
                      type: string
                    fieldManager:
                      description: >-
                        For an edit, the client that had set the field in Kubernetes, if that is
                        certain.
                      nullable: true
                      type: string
                    id:
                      description: The id of its audit record in the log.
                      type: string
                    moreFields:
                      description: How many other fields it changed.
                      format: int32
                      nullable: true
                      type: integer
                    result:
                      description: How it ended. An unanswered call may have taken effect.
                      enum:
                      - succeeded
                      - failed
                      - unanswered
                      type: string
                    time:
                      description: When the call ended.
                      format: date-time
                      nullable: true
                      type: string
                  required:
                  - call
                  - cause
                  - id
                  - result
                  type: object
                nullable: true
                type: array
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
                  failedOperations:
                    description: Updates that have failed and are not to be repeated yet.
                    items:
                      properties:
                        change:
                          description: The change that started it.
                          type: string
                        digest:
                          description: A hash of the desired state that it was for.
                          type: string
                        failure:
                          description: Why it failed.
                          nullable: true
                          type: string
                        id:
                          description: The id that the cloud gave it.
                          type: string
                        time:
                          description: When it was accepted or, if it has failed, when that was seen.
                          format: date-time
                          nullable: true
                          type: string
                      required:
                      - change
                      - digest
                      - id
                      type: object
                    nullable: true
                    type: array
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
                  operation:
                    description: The update that the cloud is carrying out.
                    nullable: true
                    properties:
                      change:
                        description: The change that started it.
                        type: string
                      digest:
                        description: A hash of the desired state that it was for.
                        type: string
                      failure:
                        description: Why it failed.
                        nullable: true
                        type: string
                      id:
                        description: The id that the cloud gave it.
                        type: string
                      time:
                        description: When it was accepted or, if it has failed, when that was seen.
                        format: date-time
                        nullable: true
                        type: string
                    required:
                    - change
                    - digest
                    - id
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
                  uses:
                    description: >-
                      The objects, as kind/name, whose values the resource may hold. They stay in use
                      until an edit has been applied.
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
              valuesFrom:
                additionalProperties:
                  type: string
                description: >-
                  The last accepted value for each entry of spec.valuesFrom, as JSON. Secret and
                  large values are left out.
                nullable: true
                type: object
            type: object
        required:
        - spec
        title: Bucket
        type: object
    served: true
    storage: false
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=='Synced')].status
      name: Synced
      type: string
    - jsonPath: .status.conditions[?(@.type=='Ready')].status
      name: Ready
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
    - jsonPath: .status.account
      name: Account
      priority: 1
      type: string
    - jsonPath: .spec.providerConfigRef.name
      name: ProviderConfig
      priority: 1
      type: string
    - jsonPath: .status.reason
      name: Reason
      priority: 1
      type: string
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: Crossplane's S3 Bucket, served by Windlass.
        properties:
          spec:
            description: The bucket as it should be.
            properties:
              deletionPolicy:
                default: Delete
                description: What happens to the bucket when this object is deleted. Orphan always keeps it.
                enum:
                - Delete
                - Orphan
                type: string
              forProvider:
                description: The bucket's settings.
                properties:
                  bucketNamespace:
                    description: Only global is supported.
                    enum:
                    - global
                    nullable: true
                    type: string
                  forceDestroy:
                    description: "Lets deletion destroy every object and version in the bucket first. Default: false."
                    nullable: true
                    type: boolean
                  objectLockEnabled:
                    description: Turns on Object Lock, and versioning with it. S3 can never turn it off.
                    nullable: true
                    type: boolean
                  region:
                    description: The bucket's region. It cannot be changed.
                    maxLength: 32
                    pattern: ^[a-z0-9]+(-[a-z0-9]+)*$
                    type: string
                    x-kubernetes-validations:
                    - message: region cannot be changed in place; declare a second object and remove this one
                      rule: self == oldSelf
                  tags:
                    additionalProperties:
                      maxLength: 256
                      type: string
                    description: >-
                      The bucket's tags, to which the three crossplane-* tags are added. Others are
                      removed.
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
                required:
                - region
                type: object
              initProvider:
                description: Only an empty one is supported.
                nullable: true
                properties:
                  bucketNamespace:
                    description: Not supported.
                    maxLength: 63
                    nullable: true
                    type: string
                  forceDestroy:
                    description: Not supported.
                    nullable: true
                    type: boolean
                  objectLockEnabled:
                    description: Not supported.
                    nullable: true
                    type: boolean
                  tags:
                    additionalProperties:
                      maxLength: 256
                      type: string
                    description: Not supported.
                    maxProperties: 50
                    nullable: true
                    type: object
                    x-kubernetes-validations:
                    - message: a key may have 317 characters at most
                      rule: self.all(key, size(key) <= 317)
                type: object
                x-kubernetes-validations:
                - message: Windlass does not support initProvider; move its fields to forProvider
                  rule: "!has(self.tags) && !has(self.forceDestroy) && !has(self.objectLockEnabled) && !has(self.bucketNamespace)"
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
                description: The aws.upbound.io ProviderConfig whose credentials apply.
                properties:
                  name:
                    description: The ProviderConfig's name.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    type: string
                  policy:
                    description: Has no effect, as in Crossplane.
                    nullable: true
                    properties:
                      resolution:
                        description: Has no effect.
                        enum:
                        - Required
                        - Optional
                        nullable: true
                        type: string
                      resolve:
                        description: Has no effect.
                        enum:
                        - Always
                        - IfNotPresent
                        nullable: true
                        type: string
                    type: object
                required:
                - name
                type: object
              writeConnectionSecretToRef:
                description: A Secret that receives the connection details. It is deleted with this object.
                nullable: true
                properties:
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
                - name
                - namespace
                type: object
            required:
            - forProvider
            type: object
          status:
            default:
              observedGeneration: -1
            description: What Windlass last saw and did.
            properties:
              account:
                description: The account that the resource is in, or is to be created in.
                nullable: true
                type: string
              adoptedBy:
                description: The owner tag of the object that has taken this object's resource over.
                nullable: true
                type: string
              atProvider:
                description: Facts that the cloud reports about the resource.
                nullable: true
                properties:
                  accelerationStatus:
                    description: Whether Transfer Acceleration is on.
                    nullable: true
                    type: string
                  arn:
                    description: The bucket's ARN.
                    nullable: true
                    type: string
                  bucketDomainName:
                    description: The bucket's global host name.
                    nullable: true
                    type: string
                  bucketNamespace:
                    description: Always global.
                    nullable: true
                    type: string
                  bucketRegion:
                    description: The bucket's region.
                    nullable: true
                    type: string
                  bucketRegionalDomainName:
                    description: The bucket's host name in its region.
                    nullable: true
                    type: string
                  corsRule:
                    description: The CORS rules.
                    items:
                      properties:
                        allowedHeaders:
                          description: Headers that they may send.
                          items:
                            type: string
                          nullable: true
                          type: array
                        allowedMethods:
                          description: Methods that they may use.
                          items:
                            type: string
                          type: array
                        allowedOrigins:
                          description: Origins that may make requests.
                          items:
                            type: string
                          type: array
                        exposeHeaders:
                          description: Headers that they may read.
                          items:
                            type: string
                          nullable: true
                          type: array
                        maxAgeSeconds:
                          description: How long a browser may keep the answer to a preflight request.
                          format: int32
                          nullable: true
                          type: integer
                      required:
                      - allowedMethods
                      - allowedOrigins
                      type: object
                    nullable: true
                    type: array
                  forceDestroy:
                    description: As declared.
                    nullable: true
                    type: boolean
                  formerKmsKeyIds:
                    description: >-
                      The keys that it had before. Older objects may need them, so their Keys are not
                      deleted.
                    items:
                      type: string
                    nullable: true
                    type: array
                  grant:
                    description: The bucket's ACL.
                    items:
                      properties:
                        id:
                          description: The grantee's canonical user id.
                          nullable: true
                          type: string
                        permissions:
                          description: What is granted.
                          items:
                            type: string
                          type: array
                        type:
                          description: CanonicalUser or Group.
                          type: string
                        uri:
                          description: The group's URI.
                          nullable: true
                          type: string
                      required:
                      - permissions
                      - type
                      type: object
                    nullable: true
                    type: array
                  hostedZoneId:
                    description: The Route 53 zone of the region's website endpoint.
                    nullable: true
                    type: string
                  id:
                    description: The bucket's name.
                    nullable: true
                    type: string
                  kmsKeyId:
                    description: >-
                      The KMS key that encrypts new objects, as last read while encryption was
                      declared.
                    nullable: true
                    type: string
                  lifecycleRule:
                    description: The lifecycle rules.
                    items:
                      properties:
                        abortIncompleteMultipartUploadDays:
                          description: When unfinished uploads are dropped.
                          format: int32
                          nullable: true
                          type: integer
                        enabled:
                          description: Whether it is in force.
                          type: boolean
                        expiration:
                          description: When objects expire.
                          items:
                            properties:
                              date:
                                description: On this date.
                                nullable: true
                                type: string
                              days:
                                description: After this many days.
                                format: int32
                                nullable: true
                                type: integer
                              expiredObjectDeleteMarker:
                                description: Whether delete markers that hide no version are removed.
                                nullable: true
                                type: boolean
                              storageClass:
                                description: The storage class to move to.
                                nullable: true
                                type: string
                            type: object
                          type: array
                        id:
                          description: The rule's name.
                          type: string
                        noncurrentVersionExpiration:
                          description: When old versions expire.
                          items:
                            properties:
                              date:
                                description: On this date.
                                nullable: true
                                type: string
                              days:
                                description: After this many days.
                                format: int32
                                nullable: true
                                type: integer
                              expiredObjectDeleteMarker:
                                description: Whether delete markers that hide no version are removed.
                                nullable: true
                                type: boolean
                              storageClass:
                                description: The storage class to move to.
                                nullable: true
                                type: string
                            type: object
                          type: array
                        noncurrentVersionTransition:
                          description: When old versions change storage class.
                          items:
                            properties:
                              date:
                                description: On this date.
                                nullable: true
                                type: string
                              days:
                                description: After this many days.
                                format: int32
                                nullable: true
                                type: integer
                              expiredObjectDeleteMarker:
                                description: Whether delete markers that hide no version are removed.
                                nullable: true
                                type: boolean
                              storageClass:
                                description: The storage class to move to.
                                nullable: true
                                type: string
                            type: object
                          type: array
                        prefix:
                          description: The key prefix that it applies to.
                          nullable: true
                          type: string
                        tags:
                          additionalProperties:
                            type: string
                          description: The object tags that it applies to.
                          nullable: true
                          type: object
                        transition:
                          description: When objects change storage class.
                          items:
                            properties:
                              date:
                                description: On this date.
                                nullable: true
                                type: string
                              days:
                                description: After this many days.
                                format: int32
                                nullable: true
                                type: integer
                              expiredObjectDeleteMarker:
                                description: Whether delete markers that hide no version are removed.
                                nullable: true
                                type: boolean
                              storageClass:
                                description: The storage class to move to.
                                nullable: true
                                type: string
                            type: object
                          type: array
                      required:
                      - enabled
                      - expiration
                      - id
                      - noncurrentVersionExpiration
                      - noncurrentVersionTransition
                      - transition
                      type: object
                    nullable: true
                    type: array
                  objectLockEnabled:
                    description: Whether Object Lock is on.
                    nullable: true
                    type: boolean
                  policy:
                    description: The bucket policy.
                    nullable: true
                    type: string
                  region:
                    description: The bucket's region.
                    nullable: true
                    type: string
                  requestPayer:
                    description: Who pays for requests.
                    nullable: true
                    type: string
                  tags:
                    additionalProperties:
                      type: string
                    description: The bucket's tags, without Windlass's own.
                    nullable: true
                    type: object
                  tagsAll:
                    additionalProperties:
                      type: string
                    description: The same.
                    nullable: true
                    type: object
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
                  action:
                    description: The call that they made.
                    nullable: true
                    type: string
                  actor:
                    description: Who last changed the resource before the repair, if an event has told.
                    nullable: true
                    type: string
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
                  generation:
                    description: The generation of spec that the repair restored.
                    format: int64
                    nullable: true
                    type: integer
                  overwritten:
                    description: >-
                      What the repaired fields held in the cloud, as JSON in the shape of
                      spec.forProvider. windlass drift reads it.
                    nullable: true
                    type: string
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
              problems:
                description: Each problem behind the Reconciling or Stalled condition.
                items:
                  properties:
                    code:
                      description: The cloud's own error code.
                      nullable: true
                      type: string
                    field:
                      description: >-
                        The path under spec.forProvider of the field that it is about. List items go by
                        their name, id or port.
                      nullable: true
                      type: string
                    message:
                      description: The cause and the remedy.
                      type: string
                    reason:
                      description: The kind of problem, as one CamelCase word.
                      type: string
                  required:
                  - message
                  - reason
                  type: object
                nullable: true
                type: array
              reason:
                description: The most telling reason among the conditions.
                nullable: true
                type: string
              recentWrites:
                description: >-
                  The last few writes to the cloud, oldest first. The operator's log has every
                  write in full.
                items:
                  properties:
                    actor:
                      description: For a repair, who had changed the resource, if an event has told.
                      nullable: true
                      type: string
                    actual:
                      description: The start of that field's value before the call.
                      nullable: true
                      type: string
                    call:
                      description: The call, by its name in IAM.
                      type: string
                    cause:
                      description: Why it was made.
                      enum:
                      - edit
                      - repair
                      - deletion
                      type: string
                    desired:
                      description: The start of the value that was written.
                      nullable: true
                      type: string
                    error:
                      description: The cloud's error code, or else Windlass's reason.
                      nullable: true
                      type: string
                    field:
                      description: The first field that it changed.
                      nullable: true
                      type: string
                    fieldManager:
                      description: >-
                        For an edit, the client that had set the field in Kubernetes, if that is
                        certain.
                      nullable: true
                      type: string
                    id:
                      description: The id of its audit record in the log.
                      type: string
                    moreFields:
                      description: How many other fields it changed.
                      format: int32
                      nullable: true
                      type: integer
                    result:
                      description: How it ended. An unanswered call may have taken effect.
                      enum:
                      - succeeded
                      - failed
                      - unanswered
                      type: string
                    time:
                      description: When the call ended.
                      format: date-time
                      nullable: true
                      type: string
                  required:
                  - call
                  - cause
                  - id
                  - result
                  type: object
                nullable: true
                type: array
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
                  failedOperations:
                    description: Updates that have failed and are not to be repeated yet.
                    items:
                      properties:
                        change:
                          description: The change that started it.
                          type: string
                        digest:
                          description: A hash of the desired state that it was for.
                          type: string
                        failure:
                          description: Why it failed.
                          nullable: true
                          type: string
                        id:
                          description: The id that the cloud gave it.
                          type: string
                        time:
                          description: When it was accepted or, if it has failed, when that was seen.
                          format: date-time
                          nullable: true
                          type: string
                      required:
                      - change
                      - digest
                      - id
                      type: object
                    nullable: true
                    type: array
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
                  operation:
                    description: The update that the cloud is carrying out.
                    nullable: true
                    properties:
                      change:
                        description: The change that started it.
                        type: string
                      digest:
                        description: A hash of the desired state that it was for.
                        type: string
                      failure:
                        description: Why it failed.
                        nullable: true
                        type: string
                      id:
                        description: The id that the cloud gave it.
                        type: string
                      time:
                        description: When it was accepted or, if it has failed, when that was seen.
                        format: date-time
                        nullable: true
                        type: string
                    required:
                    - change
                    - digest
                    - id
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
                  uses:
                    description: >-
                      The objects, as kind/name, whose values the resource may hold. They stay in use
                      until an edit has been applied.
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
              valuesFrom:
                additionalProperties:
                  type: string
                description: >-
                  The last accepted value for each entry of spec.valuesFrom, as JSON. Secret and
                  large values are left out.
                nullable: true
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
