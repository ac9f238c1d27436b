apiVersion: cloud.kindsmith.dev/v1alpha1
kind: Subscription
metadata:
  name: billing
spec:
  topicRef:
    name: orders
  ackDeadlineSeconds: 60
