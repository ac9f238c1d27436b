# It fires when more than five error lines have kept coming for five minutes.
apiVersion: cloud.kindsmith.dev/v1alpha1
kind: Alert
metadata:
  name: checkout
spec:
  environment: prod
  rules:
  - name: log-errors
    threshold: 5
    logMetric:
      name: checkout-errors
      filter: logName="projects/{project}/logs/checkout" AND severity>=ERROR
