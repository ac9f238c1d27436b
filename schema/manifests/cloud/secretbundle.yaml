apiVersion: cloud.kindsmith.dev/v1alpha1
kind: SecretBundle
metadata:
  name: payments
spec:
  keys: [api-key, webhook_secret]
