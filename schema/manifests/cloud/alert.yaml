apiVersion: cloud.kindsmith.dev/v1alpha1
kind: Alert
metadata:
  name: checkout
spec:
  environment: prod
  rules:
  - name: error-rate
    query: sum(rate(http_errors_total{app="checkout"}[5m]))
    threshold: 0.5
    severity: critical
