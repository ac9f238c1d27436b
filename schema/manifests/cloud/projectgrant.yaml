apiVersion: cloud.kindsmith.dev/v1alpha1
kind: ProjectGrant
metadata:
  name: worker-logs
spec:
  project: apps
  identityRef:
    name: worker
  roles: [roles/logging.logWriter]
