//! The value of `format.dns1123Label()` and its like.

#[derive(Debug)]
pub(crate) struct NamedFormat {
    pub(crate) name: &'static str,
    /// The server charges for the check as for a pattern of this length.
    pub(crate) pattern_size: u64,
    /// Gives a message for each thing that is wrong with a string.
    pub(crate) check: fn(&str) -> Vec<String>,
}
