# The Secrets `ledger-conn` and `cache-conn` then tell how to connect.
apiVersion: cloud.kindsmith.dev/v1alpha1
kind: PostgreSQL
metadata:
  name: ledger
spec:
  instances: 2
---
apiVersion: cloud.kindsmith.dev/v1alpha1
kind: Redis
metadata:
  name: cache
spec:
  size: small
