//! One release's verdict on one object, step by step.

use std::collections::BTreeSet;

use kindsmith::diagnostic::{Code, Diagnostic, Path, Reason, Step};
use kindsmith_core_schemas::Release;
use kindsmith_validate::Verdict;
use kindsmith_validate::internal::{Collector, TypeMeta, prepare_metadata, value_at, verdict};
use serde_json::Value;

use crate::decode::decode;
use crate::field::Run;
use crate::rules::{self, Rules};
use crate::serving::{self, Served};

/// What an update replaces.
#[derive(Clone, Copy)]
pub(crate) struct Old<'a> {
    pub(crate) object: &'a Value,
    /// The places whose values are not known, in it or in the new object.
    pub(crate) unknown: &'a [&'a Path],
}

pub(crate) fn judge(written: &Value, old: Option<Old<'_>>, release: Release) -> Verdict {
    let meta = match TypeMeta::of(written) {
        Ok(meta) => meta,
        Err(error) => return verdict(Value::Null, vec![*error]),
    };
    let Some(kind) = serving::find(meta, release) else {
        return verdict(Value::Null, vec![serving::not_served(meta, release)]);
    };
    let endpoint = Endpoint { kind, release };

    let mut object = written.clone();
    let mut findings = endpoint.read(&mut object);
    let mut broken_rules = match old {
        None => endpoint.check(&object, None),
        Some(old) => endpoint.check_update(&object, old),
    };
    drop_echoes(&mut broken_rules, &findings);
    findings.extend(broken_rules);
    findings.extend(kind.warning(meta, release));
    verdict(object, findings)
}

/// Where one release takes the objects of one kind.
#[derive(Clone, Copy)]
struct Endpoint {
    kind: Served,
    release: Release,
}

impl Endpoint {
    fn read(self, object: &mut Value) -> Vec<Diagnostic> {
        let mut collector = Collector::new();
        decode(object, self.kind.type_name, self.release, &mut collector);
        if let Some(Value::Object(metadata)) = object.get_mut("metadata") {
            metadata.retain(|_, value| *value != "");
            if !self.kind.resource.namespaced {
                metadata.remove("namespace");
            }
            prepare_metadata(metadata);
        }
        collector.finish()
    }

    fn check(self, object: &Value, old: Option<&Value>) -> Vec<Diagnostic> {
        let run = Run::new(self.release, old);
        let object = run.root(object);
        rules::metadata::check(object, self.kind.identity);
        (Rules::of(self.kind.identity).check)(object);
        run.finish()
    }

    fn check_update(self, object: &Value, old: Old<'_>) -> Vec<Diagnostic> {
        let unknown = old.unknown.iter().map(|place| place.steps());
        let mut old = old.object.clone();
        let mut old_faults = self.faults_of_old(&mut old);
        drop_near(&mut old_faults, unknown.clone().collect());

        let mut findings = self.check(object, Some(&old));
        // A faulty manifest may never have been applied, so its fix may change any field.
        if old_faults.is_empty() {
            let mut changes = self.check_change(object, &old);
            let reworded = unknown.filter(|place| value_at(object, place) != value_at(&old, place));
            drop_near(&mut changes, reworded.collect());
            findings.extend(changes);
        }
        if old["apiVersion"] == object["apiVersion"] {
            ratchet(&mut findings, &old_faults);
        }
        findings
    }

    fn check_change(self, object: &Value, old: &Value) -> Vec<Diagnostic> {
        let run = Run::new(self.release, Some(old));
        (Rules::of(self.kind.identity).check_change)(run.root(object), run.root(old));
        run.finish()
    }

    /// Reads `old`, and gives the errors that it would get if it were sent again.
    fn faults_of_old(self, old: &mut Value) -> Vec<Diagnostic> {
        let mut faults = self.read(old);
        faults.extend(self.check(old, Some(old)));
        faults.retain(Diagnostic::is_error);
        faults
    }
}

/// Drops what the rules say of a value that could not be read.
fn drop_echoes(broken_rules: &mut Vec<Diagnostic>, of_reading: &[Diagnostic]) {
    let unread = of_reading
        .iter()
        .filter(|found| found.reason == Reason::FieldValueTypeInvalid)
        .map(|found| found.path.steps());
    drop_near(broken_rules, unread.collect());
}

/// Drops the findings at, inside or around one of `places`.
fn drop_near(findings: &mut Vec<Diagnostic>, places: BTreeSet<&[Step]>) {
    findings.retain(|found| {
        let path = found.path.steps();
        let next = places.range::<&[Step], _>(path..).next();
        let is_around = next.is_some_and(|next| next.starts_with(path));
        let is_inside = (0..path.len()).any(|depth| places.contains(&path[..depth]));
        !is_around && !is_inside
    });
}

/// Turns each error that the old object has too into a warning, wherever its item has moved.
///
/// When the server gets a new check, it spares the objects that already fail it.
fn ratchet(findings: &mut [Diagnostic], old_faults: &[Diagnostic]) {
    let identity = |found: &Diagnostic| {
        let steps = found.path.steps().iter();
        let keys = steps.filter(|step| matches!(step, Step::Key(_))).cloned();
        (found.code, Vec::from_iter(keys))
    };
    let known: BTreeSet<_> = old_faults.iter().map(identity).collect();
    for found in findings {
        if known.contains(&identity(found)) {
            found.set_code(Code::Ratcheted);
            found.hint = Some("the old object has this fault too; a new one is refused".to_owned());
        }
    }
}
