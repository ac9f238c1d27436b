apiVersion: example.com/v1
kind: Thing
metadata:
  name: shop
spec:
  image: shop:1.0
