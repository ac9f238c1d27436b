# The first two need `kindsmith` on PATH. A changed definition can refuse an unchanged manifest, so
# they check all that `args` names, and not only the staged files. Both read kindsmith.yaml.
- id: kindsmith-validate
  name: Validate manifests as the API server would
  entry: kindsmith validate
  args: [.]
  language: system
  pass_filenames: false
  types_or: [yaml, json]

- id: kindsmith-lint
  name: Lint definitions as the API server would
  entry: kindsmith lint
  args: [.]
  language: system
  pass_filenames: false
  types_or: [yaml, json]

- id: kindsmith-generate
  name: Check that the generated files are fresh
  entry: cargo xtask generate --check
  language: system
  pass_filenames: false
  files: ^(schema|generated)/
