apiVersion: example.com/v1alpha1
kind: Widget
metadata:
  name: hello
spec:
  message: Hello, cluster
  replicas: 2
