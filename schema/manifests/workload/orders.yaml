# An autoscaled, public API with a database.
apiVersion: platform.kindsmith.dev/v1beta1
kind: Workload
metadata:
  name: orders
spec:
  owner: checkout
  container:
    image: registry.example.com/shop/orders:1.4.2
    port: 8080
    env:
    - name: LOG_LEVEL
      value: info
  scaling:
    min: 2
    max: 5
  route:
    host: shop.example.com
    path: /api/orders
  dependencies:
  - name: db
    type: postgres
