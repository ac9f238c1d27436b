//! What checking a definition collects.

use kindsmith::diagnostic::Diagnostic;

use super::cost::Cost;

/// The findings about a definition, and the costs of the rules that were compiled on the way.
#[derive(Default)]
pub(super) struct Assessment {
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) costs: Vec<Cost>,
}
