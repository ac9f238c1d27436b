# A web front end that calls another Workload.
apiVersion: platform.kindsmith.dev/v1beta1
kind: Workload
metadata:
  name: storefront
spec:
  owner: web
  container:
    image: registry.example.com/shop/storefront:2.0.1
    port: 3000
    healthPath: /ready
  size: medium
  scaling:
    replicas: 2
  route:
    host: shop.example.com
  dependencies:
  - name: orders
    type: workload
