//! What checking a definition collects.

use kindsmith::diagnostic::Diagnostic;

use super::cost::Cost;
use crate::Release;

/// The findings about a definition, and the costs of the rules that were compiled on the way.
pub(super) struct Assessment {
    /// The release that judges.
    pub(super) release: Release,
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) costs: Vec<Cost>,
}

impl Assessment {
    pub(super) fn on(release: Release) -> Self {
        Self {
            release,
            diagnostics: Vec::new(),
            costs: Vec::new(),
        }
    }
}
