apiVersion: cloud.kindsmith.dev/v1alpha1
kind: TopicGrant
metadata:
  name: worker-orders
spec:
  topicRef:
    name: orders
  identityRef:
    name: worker
  roles: [roles/pubsub.publisher]
