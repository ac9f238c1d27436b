//! What Rust declares about a schema node beyond its wire form.

/// Facts about a [`Node`](super::Node) that a CRD has no keyword for. Empty in a CRD that was read.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Notes {
    /// Why the field is deprecated, and what to use.
    pub deprecated: Option<String>,
}

/// Notes never make two schemas differ: the server does not see them.
impl PartialEq for Notes {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// Facts about a [`Rule`](super::Rule) that a CRD has no keyword for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RuleNotes {}

impl PartialEq for RuleNotes {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
