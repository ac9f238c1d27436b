apiVersion: cloud.kindsmith.dev/v1alpha1
kind: Topic
metadata:
  name: orders
spec:
  retentionDays: 7
