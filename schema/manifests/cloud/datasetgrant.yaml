apiVersion: cloud.kindsmith.dev/v1alpha1
kind: DatasetGrant
metadata:
  name: worker-sales
spec:
  datasetRef:
    name: sales
  identityRef:
    name: worker
  roles: [roles/bigquery.dataViewer]
