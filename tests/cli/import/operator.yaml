# What an operator's definitions are full of: Kubernetes' own types, and shapes that only look alike.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: looms.mill.example.com}
spec:
  group: mill.example.com
  names: {kind: Loom, plural: looms}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [serial]
            properties:
              serial: {type: string, pattern: '^[A-Z]{3}-[0-9]{7}$', description: "See [`Plate`] for the form."}
              shuttles: {type: integer, format: int32}
              beforeWeaving: &step {type: object, properties: {name: {type: string}}}
              afterWeaving: *step
              warpYarn: &yarn {type: object, properties: {count: {type: integer, format: int64}}}
              weftYarn: *yarn
              cooling:
                type: object
                default: {}
                properties:
                  minutes: {type: integer, format: int64, default: 8}
              spool: &quantity
                x-kubernetes-int-or-string: true
                anyOf: [{type: integer}, {type: string}]
                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
              # As an old release has it, without `claims`.
              resources:
                type: object
                properties:
                  limits: {type: object, maxProperties: 4, additionalProperties: *quantity}
                  requests: {type: object, additionalProperties: *quantity}
              pullSecrets:
                type: array
                items:
                  type: object
                  x-kubernetes-map-type: atomic
                  x-kubernetes-validations: [{rule: "self.name != 'root'", message: not that one}]
                  properties:
                    name: {type: string, default: "", maxLength: 63}
              password:
                type: object
                x-kubernetes-map-type: atomic
                required: [key]
                properties:
                  key: {type: string, description: Which entry of the Secret.}
                  name: {type: string, default: ""}
                  optional: {type: boolean}
              patternConfigMap: &key
                type: object
                x-kubernetes-map-type: atomic
                required: [key]
                properties:
                  key: {type: string}
                  name: {type: string, default: ""}
                  optional: {type: boolean}
              # Nothing says whether this is of a Secret or of a ConfigMap.
              license: *key
              # With a field that no release has.
              tolerations:
                type: array
                items:
                  type: object
                  properties:
                    effect: {type: string}
                    key: {type: string}
                    operator: {type: string}
                    tolerationSeconds: {type: integer, format: int64}
                    value: {type: string}
                    shift: {type: string}
              selector:
                type: object
                x-kubernetes-map-type: atomic
                required: [matchLabels]
                properties:
                  matchExpressions:
                    type: array
                    items:
                      type: object
                      required: [key, operator]
                      properties:
                        key: {type: string}
                        operator: {type: string, enum: [In, NotIn]}
                        values: {type: array, x-kubernetes-list-type: atomic, items: {type: string}}
                  matchLabels: {type: object, additionalProperties: {type: string}}
          status:
            type: object
            properties:
              conditions:
                description: How it is doing.
                type: array
                maxItems: 8
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [type]
                items:
                  description: One observation.
                  type: object
                  required: [lastTransitionTime, message, reason, status, type]
                  properties:
                    lastTransitionTime: {type: string, format: date-time, description: Since when.}
                    message: {type: string, maxLength: 32768}
                    observedGeneration: {type: integer, format: int64, minimum: 0}
                    reason: {type: string, minLength: 1, maxLength: 1024, pattern: '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$'}
                    status: {type: string, enum: ["True", "False", Unknown]}
                    type:
                      type: string
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
