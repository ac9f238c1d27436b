apiVersion: meta.pkg.crossplane.io/v1
kind: Function
metadata:
  name: function-platform
  annotations:
    meta.crossplane.io/license: Apache-2.0
    meta.crossplane.io/description: Composes the kinds of cloud.kindsmith.dev.
spec:
  capabilities: [composition]
  crossplane:
    # Older releases drop the rules on the root of an XRD.
    version: ">=v2.2.0"
