# An internal service with a cache, and a patch to its Deployment.
apiVersion: platform.kindsmith.dev/v1beta1
kind: Workload
metadata:
  name: sessions
spec:
  owner: identity
  container:
    image: registry.example.com/identity/sessions:0.9.0
    port: 9000
    command: [/app/sessions]
    args: [serve, --ttl=30m]
    env:
    - name: KEY_TEMPLATE
      value: session:${id}
  dependencies:
  - name: cache
    type: redis
  overrides:
  - kind: Deployment
    patch:
      spec:
        minReadySeconds: 10
