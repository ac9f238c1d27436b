# yaml-language-server: $schema=.vscode/kindsmith.schema.json
# After an upgrade, `kindsmith settings-schema` prints that file anew.

# The releases of Kubernetes that the definitions and manifests must work on.
kubernetes: "1.33..1.37"

# What `kindsmith validate` checks manifests against.
crds: [generated/crds]

# What a walk leaves out: the other copies of the definitions, and cases that are meant to fail.
exclude: [/generated/environments, /generated/channels, /schema/cases]

# The level of a finding's code or group: allow, warn or deny.
lints:
  missing-docs: warn
