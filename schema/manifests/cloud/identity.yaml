apiVersion: cloud.kindsmith.dev/v1alpha1
kind: Identity
metadata:
  name: worker
spec:
  serviceAccountName: worker
