apiVersion: cloud.kindsmith.dev/v1alpha1
kind: Bucket
metadata:
  name: uploads
spec:
  location: EU
  versioning: true
  expireAfterDays: 90
