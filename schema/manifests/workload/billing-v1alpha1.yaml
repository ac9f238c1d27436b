# A public service with a database, which calls another Workload.
apiVersion: platform.kindsmith.dev/v1alpha1
kind: Workload
metadata:
  name: billing
spec:
  team: payments
  image: registry.example.com/shop/billing:3.1.0
  port: 8080
  env:
    CURRENCY: EUR
  replicas: 2
  public:
    host: billing.example.com
  database: postgres
  calls: [orders]
