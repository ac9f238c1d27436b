# A bucket has one owner. Declare it ObserveOnly under its name in the cloud, then grant on that.
apiVersion: cloud.kindsmith.dev/v1alpha1
kind: Bucket
metadata:
  name: invoices
spec:
  management: ObserveOnly
  externalName: billing-invoices
---
apiVersion: cloud.kindsmith.dev/v1alpha1
kind: BucketGrant
metadata:
  name: worker-reads-invoices
spec:
  bucketRef:
    name: invoices
  identityRef:
    name: worker
  roles: [roles/storage.objectViewer]
