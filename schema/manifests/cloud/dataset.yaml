apiVersion: cloud.kindsmith.dev/v1alpha1
kind: Dataset
metadata:
  name: sales
spec:
  location: EU
  tableExpirationDays: 365
