apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata: {name: xovens.example.com}
spec:
  group: example.com
  names: {kind: XOven, plural: xovens}
  claimNames: {kind: Oven, plural: ovens, shortNames: [ov]}
  connectionSecretKeys: [url]
  defaultCompositeDeletePolicy: Foreground
  versions:
  - name: v1
    served: true
    referenceable: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              racks: {type: integer, maximum: 9}
