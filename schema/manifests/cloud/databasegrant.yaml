apiVersion: cloud.kindsmith.dev/v1alpha1
kind: DatabaseGrant
metadata:
  name: worker-ledger
spec:
  instance: shop-main
  database: ledger
  identityRef:
    name: worker
  roles: [writer]
