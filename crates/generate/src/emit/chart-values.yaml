webhook:
  # The namespace of the webhooks' Services. By default it is the release's.
  namespace: ""
  # The CA that signed the webhooks' certificate, in PEM form: --set-file webhook.caBundle=ca.crt
  caBundle: ""
  # In place of caBundle: a cert-manager Certificate in that namespace, whose CA is injected.
  certificate: ""
