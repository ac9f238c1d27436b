//! What the toolchain's other crates share with custom resources. It is no public API.

use kindsmith::diagnostic::Diagnostic;
use serde_json::Value;

pub use super::collector::{Collector, Mark};
use super::metadata;
pub use super::metadata::{
    MAX_ANNOTATION_BYTES, NameRules, annotation_bytes, prepare as prepare_metadata,
};
use super::passes::collect;
pub use super::trail::Trail;
pub use crate::type_meta::TypeMeta;
pub use crate::unknown::value_at;
use crate::{Release, Verdict};

pub mod cause {
    pub use crate::cause::{
        Printed, Verbatim, abridged, duplicate, forbidden, invalid, invalid_unshown, label_words,
        not_supported, required, shown_texts, too_long,
    };
}

pub mod quoting {
    pub use crate::quoting::{advise_quotes, explain, from_text};
}

pub fn verdict(object: Value, diagnostics: Vec<Diagnostic>) -> Verdict {
    Verdict {
        object,
        diagnostics,
    }
}

/// What is wrong with the decoded and prepared `metadata` of a new object.
pub fn metadata_faults(metadata: &Value, names: &NameRules, release: Release) -> Vec<Diagnostic> {
    collect(|collector| {
        metadata::require_name(metadata, collector);
        let trail = Trail::Root.field("metadata");
        metadata::check_shared(metadata, names, &trail, release, collector);
    })
}

/// What is wrong with a map of labels. Paths are relative to it.
pub fn label_faults(labels: &Value, release: Release) -> Vec<Diagnostic> {
    collect(|collector| metadata::check_labels(labels, &Trail::Root, release, collector))
}

/// What is wrong with a map of annotations. Paths are relative to it.
pub fn annotation_faults(annotations: &Value, release: Release) -> Vec<Diagnostic> {
    collect(|collector| metadata::check_annotations(annotations, &Trail::Root, release, collector))
}
