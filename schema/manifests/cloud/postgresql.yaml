apiVersion: cloud.kindsmith.dev/v1alpha1
kind: PostgreSQL
metadata:
  name: ledger
spec:
  size: medium
  instances: 2
  storageGi: 50
