apiVersion: cloud.kindsmith.dev/v1alpha1
kind: Redis
metadata:
  name: cache
spec:
  size: small
