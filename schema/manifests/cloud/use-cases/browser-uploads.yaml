# The service signs upload URLs, so it needs to create objects but never to see them.
apiVersion: cloud.kindsmith.dev/v1alpha1
kind: Bucket
metadata:
  name: uploads
spec:
  expireAfterDays: 90
  corsOrigins: [https://shop.example.com]
---
apiVersion: cloud.kindsmith.dev/v1alpha1
kind: BucketGrant
metadata:
  name: worker-uploads
spec:
  bucketRef:
    name: uploads
  identityRef:
    name: worker
  roles: [roles/storage.objectCreator]
