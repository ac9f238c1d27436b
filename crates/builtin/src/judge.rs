//! One release's verdict on one object, step by step.

use std::collections::BTreeSet;

use kindsmith::diagnostic::{Code, Diagnostic, Reason, Step};
use kindsmith_core_schemas::Release;
use kindsmith_validate::Verdict;
use kindsmith_validate::internal::{Collector, TypeMeta, prepare_metadata, verdict};
use serde_json::Value;

use crate::decode::{Fit, decode};
use crate::field::Run;
use crate::rules::{self, Rules};
use crate::serving::{self, Served};

pub(crate) fn judge(written: &Value, old: Option<&Value>, release: Release) -> Verdict {
    let meta = match TypeMeta::of(written) {
        Ok(meta) => meta,
        Err(error) => return verdict(Value::Null, vec![*error]),
    };
    let Some(kind) = serving::find(meta, release) else {
        return verdict(Value::Null, vec![serving::not_served(meta, release)]);
    };
    let endpoint = Endpoint { kind, release };

    let mut object = written.clone();
    let (fit, mut findings) = endpoint.read(&mut object);
    if fit == Fit::Structured {
        let mut broken_rules = match old {
            None => endpoint.check_create(&object),
            Some(old) => endpoint.check_update(&object, old.clone()),
        };
        drop_echoes(&mut broken_rules, &findings);
        findings.extend(broken_rules);
    }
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
    fn read(self, object: &mut Value) -> (Fit, Vec<Diagnostic>) {
        let mut collector = Collector::new();
        let fit = decode(object, self.kind.type_name, self.release, &mut collector);
        if let Some(Value::Object(metadata)) = object.get_mut("metadata") {
            metadata.retain(|_, value| *value != "");
            if !self.kind.resource.namespaced {
                metadata.remove("namespace");
            }
            prepare_metadata(metadata);
        }
        (fit, collector.finish())
    }

    fn check_create(self, object: &Value) -> Vec<Diagnostic> {
        let run = Run::new(self.release, None);
        self.check(&run, object);
        run.finish()
    }

    fn check_update(self, object: &Value, mut old: Value) -> Vec<Diagnostic> {
        let old_faults = self.faults_of_old(&mut old);
        let run = Run::new(self.release, Some(&old));
        self.check(&run, object);
        // A faulty manifest may never have been applied, so its fix may change any field.
        if old_faults.is_empty() {
            (Rules::of(self.kind.identity).check_change)(run.root(object), run.root(&old));
        }

        let mut findings = run.finish();
        if old["apiVersion"] == object["apiVersion"] {
            ratchet(&mut findings, &old_faults);
        }
        findings
    }

    /// Reads `old`, and gives the errors that it would get if it were sent again.
    fn faults_of_old(self, old: &mut Value) -> Vec<Diagnostic> {
        let (_, mut faults) = self.read(old);
        let run = Run::new(self.release, Some(old));
        self.check(&run, old);
        faults.extend(run.finish());
        faults.retain(Diagnostic::is_error);
        faults
    }

    fn check<'a>(self, run: &'a Run<'a>, object: &'a Value) {
        let object = run.root(object);
        rules::metadata::check(object, self.kind.identity);
        (Rules::of(self.kind.identity).check)(object);
    }
}

/// Drops what the rules say at or around a value that could not be read.
fn drop_echoes(broken_rules: &mut Vec<Diagnostic>, of_reading: &[Diagnostic]) {
    let unread: BTreeSet<_> = of_reading
        .iter()
        .filter(|found| found.reason == Reason::FieldValueTypeInvalid)
        .map(|found| found.path.steps())
        .collect();
    broken_rules.retain(|found| {
        let place = found.path.steps();
        let next = unread.range::<&[Step], _>(place..).next();
        !next.is_some_and(|next| next.starts_with(place))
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
