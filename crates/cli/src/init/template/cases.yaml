# case: one copy shows the message by default
apiVersion: example.com/v1alpha1
kind: Widget
metadata:
  name: hello
spec:
  message: Hello
---
# expect-object
spec:
  message: Hello
  replicas: 1
---
# case: the message may not be empty
# expect: spec.message: should be at least 1 chars long
apiVersion: example.com/v1alpha1
kind: Widget
metadata:
  name: hello
spec:
  message: ""
