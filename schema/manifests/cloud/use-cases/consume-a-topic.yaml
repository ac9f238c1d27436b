# The subscriber role is bound on the Subscription. After ten tries a message goes to the dead-letter topic.
apiVersion: cloud.kindsmith.dev/v1alpha1
kind: Topic
metadata:
  name: orders-failed
spec:
  retentionDays: 14
---
apiVersion: cloud.kindsmith.dev/v1alpha1
kind: Subscription
metadata:
  name: billing
spec:
  topicRef:
    name: orders
  deadLetter:
    topicRef:
      name: orders-failed
    maxAttempts: 10
---
apiVersion: cloud.kindsmith.dev/v1alpha1
kind: TopicGrant
metadata:
  name: worker-consumes-orders
spec:
  topicRef:
    name: orders
  subscriptionRef:
    name: billing
  identityRef:
    name: worker
  roles: [roles/pubsub.subscriber]
