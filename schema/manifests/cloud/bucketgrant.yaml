apiVersion: cloud.kindsmith.dev/v1alpha1
kind: BucketGrant
metadata:
  name: worker-uploads
spec:
  bucketRef:
    name: uploads
  identityRef:
    name: worker
  roles: [roles/storage.objectViewer]
