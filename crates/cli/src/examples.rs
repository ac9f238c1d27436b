//! The examples at the end of each command's help. A test runs them.

pub(crate) const ALL: &str = "\
Examples:
  kindsmith lint generated/crds
  kindsmith validate --crd generated/crds schema/manifests
  kindsmith explain Widget

Exit status: 0 fine; 1 findings; 2 could not run, or nothing to check.";

pub(crate) const VALIDATE: &str = "\
Examples:
  kindsmith validate --crd generated/crds schema/manifests
  kindsmith validate --crd generated/crds --only schema/manifests
  kindsmith validate --crd generated/crds --against origin/main -o github schema/manifests
  kindsmith explain Widget --example | kindsmith validate --crd generated/crds --show-object -";

pub(crate) const LINT: &str = "\
Examples:
  kindsmith lint generated/crds
  kindsmith lint --costs --deny-warnings generated/crds";

pub(crate) const TEST: &str = "\
Examples:
  kindsmith test --crd generated/crds schema/manifests/widget
  kindsmith test --crd generated/crds --coverage schema/manifests/widget
  kindsmith test --crd generated/crds --bless schema/manifests/widget";

pub(crate) const COMPAT: &str = "\
Examples:
  kindsmith compat released/ generated/crds
  kindsmith compat -o markdown --verbose released/ generated/crds
  kindsmith compat --against HEAD --objects schema/manifests generated/crds";

pub(crate) const EXPLAIN: &str = "\
Examples:
  kindsmith explain
  kindsmith explain Widget.spec.replicas
  kindsmith explain --search how many copies
  kindsmith explain --crd generated/crds widgets";

pub(crate) const INIT: &str = "\
Examples:
  kindsmith init our-api
  kindsmith init --operator our-operator
  kindsmith init other-api --git https://git.example.com/kindsmith.git";

pub(crate) const IMPORT: &str = "\
Examples:
  cd our-api && kindsmith import ../released/ --exclude '*_widgets.yaml'";

pub(crate) const COMPLETIONS: &str = "\
Examples:
  kindsmith completions bash > kindsmith.bash
  kindsmith completions zsh > _kindsmith";
