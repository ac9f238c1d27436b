//! A write to the status subresource, which changes `status` and nothing else.

use kindsmith::diagnostic::{Diagnostic, Path, Step};
use kindsmith_core_schemas::{Feature, Release};
use serde_json::Value;

use super::collector::Collector;
use super::rules::Ratcheting;
use super::visit::Visit;
use super::{Endpoint, check_lists_and_rules, keywords, scale};

impl Endpoint<'_> {
    /// Judges giving the [stored](Self::store) `old` the status of `object`.
    ///
    /// Afterwards `object` is what the server would answer with.
    pub(crate) fn admit_status(&self, object: &mut Value, old: &Value) -> Vec<Diagnostic> {
        let mut collector = Collector::new();
        self.decode(object, &mut collector);
        keep_only_status(object, old);

        let start = collector.mark();
        let release = self.schema.release;
        let ratcheting = Ratcheting::with(Feature::StatusRatcheting, release);
        if let Some(schema) = self.schema.property("status")
            && let Some(status) = object.get("status")
        {
            let visit = Visit::root(schema, status, old.get("status"));
            keywords::check(ratcheting.for_keywords(visit), &mut collector);
            collector.change_since(start, |found| move_into_status(found, release));
        }
        if let Some(paths) = self.version.scale() {
            scale::check_status(paths, object, &mut collector);
        }
        let whole = Visit::root(self.schema, object, Some(old));
        check_lists_and_rules(whole, ratcheting, start, &mut collector);

        self.read_back(object);
        collector.finish()
    }
}

/// Makes `object` the same as `old`, apart from its status.
pub(super) fn keep_only_status(object: &mut Value, old: &Value) {
    let status = object.get_mut("status").map(Value::take);
    object.clone_from(old);
    if let Some(entries) = object.as_object_mut() {
        entries.remove("status");
        entries.extend(status.map(|status| ("status".to_owned(), status)));
    }
}

/// The server checks the status as if it were the root, so messages name fields from there.
fn move_into_status(found: &mut Diagnostic, release: Release) {
    let inner = found.path.steps().iter().cloned();
    found.path = Path::from_iter([Step::from("status")].into_iter().chain(inner));
    if release.has(Feature::WholeStatusPaths) {
        found.field = match found.field.as_str() {
            "" => "status".to_owned(),
            field => format!("status.{field}"),
        };
    }
}
