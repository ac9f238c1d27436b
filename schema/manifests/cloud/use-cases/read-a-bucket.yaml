# The worker's pods run as the ServiceAccount `worker`. The Bucket `uploads` is in this namespace.
apiVersion: cloud.kindsmith.dev/v1alpha1
kind: Identity
metadata:
  name: worker
spec:
  serviceAccountName: worker
---
apiVersion: cloud.kindsmith.dev/v1alpha1
kind: BucketGrant
metadata:
  name: worker-reads-uploads
spec:
  bucketRef:
    name: uploads
  identityRef:
    name: worker
  roles: [roles/storage.objectViewer]
