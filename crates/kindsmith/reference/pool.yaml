apiVersion: example.com/v1
kind: Pool
metadata:
  name: small
spec:
  size: 3
