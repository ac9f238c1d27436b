# Definitions as controller-gen and Crossplane's users write them.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: ovens.bakery.example.com
  labels: {team: bread}
  annotations: {docs: "https://example.com/ovens"}
spec:
  group: bakery.example.com
  names: {kind: Oven, plural: ovens, shortNames: [ov], categories: [bakery]}
  scope: Namespaced
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1]
      clientConfig: {service: {name: ovens, namespace: system, path: /convert, port: 443}}
  versions:
  - name: v1beta1
    served: true
    storage: false
    deprecated: true
    deprecationWarning: use v1
    subresources: {status: {}}
    selectableFields: [{jsonPath: .spec.type}]
    schema: &schema
      openAPIV3Schema:
        description: Oven bakes bread.
        type: object
        required: [spec]
        x-kubernetes-validations:
        - {rule: self.metadata.name != self.spec.owner.name, message: it cannot own itself}
        properties:
          apiVersion: {type: string, description: APIVersion names the schema of this object.}
          metadata: {type: object, properties: {name: {type: string, maxLength: 40}}}
          spec:
            description: Spec is the wanted state.
            type: object
            required: [owner]
            properties:
              owner: &reference
                description: Who answers for it.
                type: object
                required: [name]
                x-kubernetes-map-type: atomic
                x-kubernetes-validations:
                - rule: "!has(self.namespace) || self.namespace != self.name"
                  messageExpression: "'not in ' + self.name"
                  reason: FieldValueForbidden
                  fieldPath: .namespace
                properties:
                  name: {type: string, description: Its name., maxLength: 63, pattern: '^[a-z]([-a-z0-9]*[a-z0-9])?$'}
                  namespace: {type: string, description: Its namespace., maxLength: 63, pattern: '^[a-z]([-a-z0-9]*[a-z0-9])?$'}
              type:
                description: |-
                  How it heats. For example:

                      type: wood-fired
                type: string
                enum: [wood-fired, electric]
                default: electric
              replicas: {type: integer, format: int32, minimum: 0, default: 1, description: "How many: see https://example.com/[size]."}
              trays:
                description: |-
                  What is inside:

                  * bread, which
                  rises
                type: array
                maxItems: 8
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [slot]
                default: [{slot: 1}]
                items:
                  description: BakingTray holds loaves.
                  type: object
                  required: [slot]
                  properties:
                    slot: {type: integer, description: From the top., enum: [1, 2, 3]}
                    load: {type: number, description: Its share., minimum: 0, exclusiveMinimum: true, maximum: 1.5}
              allowedIPs:
                description: Who may open it.
                type: array
                x-kubernetes-list-type: set
                items: {type: string, anyOf: [{format: ipv4}, {format: ipv6}]}
              labels: {type: object, description: For the loaves., maxProperties: 4, additionalProperties: {type: string}}
              surge: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}], description: How many more., nullable: true}
          status:
            type: object
            description: Status is the observed state.
            default: {replicas: 0}
            properties:
              replicas: {type: integer, format: int64, description: How many are hot.}
              litAt: {type: string, format: date-time, description: Since when.}
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
      scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}
    additionalPrinterColumns:
    - {name: Type, type: string, jsonPath: .spec.type, priority: 1}
    - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
    selectableFields: [{jsonPath: .spec.type}]
    schema: *schema
---
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata: {name: mills.bakery.example.com}
spec:
  group: bakery.example.com
  names: {kind: Mill, plural: mills}
  scope: Cluster
  defaultCompositionRef: {name: windmill}
  defaultCompositionUpdatePolicy: Manual
  versions:
  - name: v1
    served: true
    referenceable: true
    additionalPrinterColumns: [{name: Owner, type: string, jsonPath: .spec.owner.name}]
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              owner:
                description: Who grinds.
                type: object
                required: [name]
                properties:
                  name: {type: string, description: Its name., maxLength: 63, pattern: '^[a-z]([-a-z0-9]*[a-z0-9])?$'}
                  namespace: {type: string, description: Its namespace., maxLength: 63, pattern: '^[a-z]([-a-z0-9]*[a-z0-9])?$'}
          status: {type: object, properties: {flour: {type: boolean, description: Whether there is any.}}}
