# What the server accepts, and a Rust type would not say by itself.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: relics.odd.example.com, finalizers: [example.com/keep]}
spec:
  group: odd.example.com
  names: {kind: Relic, plural: relics}
  scope: Cluster
  versions:
  - name: v1
    served: true
    storage: true
    additionalPrinterColumns: [{name: Gone, type: string, jsonPath: .spec.gone}]
    schema:
      openAPIV3Schema:
        type: object
        properties:
          status: {type: string, description: "Ends in a newline.\n"}
          spec:
            type: object
            required: [anything, stated]
            properties:
              self: {type: string, description: "A space ends this line \nand \u202e turns the next."}
              2fa: {type: boolean, description: "```\nfn broken(\n```"}
              max-age: {type: integer, format: uint8, minimum: 0.5, description: "A\ttab."}
              maxAge: {type: integer, format: int32, maximum: 5000000000}
              anything: {x-kubernetes-preserve-unknown-fields: true}
              stated: {type: number, format: float, default: 3.14}
              badExample: {type: string, maxLength: 1, example: long}
              port: {x-kubernetes-int-or-string: true, type: string, enum: [http], description: "Not [^a-z], nor <any>."}
              since: {type: string, format: datetimes}
              operator: {type: string, nullable: true, enum: ["", "=", "!=", "1.2", a-b, aB, null]}
              retry: {type: object, default: {}, properties: {most: {type: integer, format: int64, default: 3}}}
              pairs:
                type: array
                x-kubernetes-list-type: set
                items: {type: object, x-kubernetes-map-type: atomic, properties: {key: {type: string}}}
              grid: {type: array, items: {type: array, maxItems: 2, items: {type: string, nullable: true}}}
              loose:
                type: array
                x-kubernetes-preserve-unknown-fields: true
                items: {type: object, properties: {id: {type: string}}}
              template:
                type: object
                x-kubernetes-embedded-resource: true
                properties:
                  metadata: {type: object}
                  other: {type: string, format: date-time}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: values.odd.example.com}
spec:
  group: odd.example.com
  names: {kind: Value, plural: values}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        description: Has no spec.
        type: object
        required: [metadata]
        oneOf: [{required: [text]}, {required: [data]}]
        properties:
          metadata: {type: object, properties: {generateName: {type: string, maxLength: 9}}}
          text: {type: string}
          data: {type: string, format: byte}
  - name: v2
    served: false
    storage: false
    subresources: {status: {}}
    schema:
      openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
