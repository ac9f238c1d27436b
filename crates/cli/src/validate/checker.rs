//! The outcome of one document.

use kindsmith::diagnostic::{Code, Diagnostic, Levels, Path};
use kindsmith::model::Node;
use kindsmith_builtin::BuiltinValidator;
use kindsmith_console::Outcome;
use kindsmith_settings::{KindName, Skip};
use kindsmith_validate::{Kubernetes, Lookup, Unknowns, Validator, Verdict, definition};
use kindsmith_yaml::Document;
use serde_json::Value;

use super::definitions::Definitions;
use super::history::History;
use super::subresource::{self, Subresource};
use crate::repository::{Cause, Files, Gap};

/// Everything that the verdict on a document depends on.
pub(super) struct Checker<'a> {
    pub(super) definitions: Definitions,
    pub(super) files: &'a Files,
    /// `None` if no release is named.
    pub(super) kubernetes: Option<Kubernetes>,
    pub(super) history: History,
    pub(super) subresource: Option<Subresource>,
    pub(super) skip: &'a [Skip],
    pub(super) levels: Levels,
    pub(super) show_object: bool,
}

impl Checker<'_> {
    pub(super) fn skips(&self, document: &Document) -> bool {
        self.skip.iter().any(|skip| skip.covers(document))
    }

    pub(super) fn outcome(&self, mut document: Document) -> Outcome {
        if self.skips(&document) {
            self.count_kind(&document, Gap::Skipped);
            return Outcome::skipped(&document);
        }
        if definition::is_definition(&document.value) {
            return self.lint(&document);
        }
        let mut unknowns = Unknowns::take_from(&mut document.value);
        for keys in self.skip.iter().filter_map(|skip| skip.field_in(&document)) {
            unknowns.add_field(&document.value, keys);
        }
        if unknowns.hide_kind() {
            return self.files.pass_over_document(&document, Cause::UnknownKind);
        }

        if self.subresource == Some(Subresource::Scale) && subresource::is_scale(&document) {
            return self.scale(document, &unknowns);
        }

        let lookup = self.definitions.find(&document, self.files);
        if let Some(kubernetes) = self.kubernetes
            && self.subresource.is_none()
            && !matches!(lookup, Lookup::Found(_))
            && BuiltinValidator::covers(&document.value)
        {
            return self.validate_built_in(BuiltinValidator::new(kubernetes), document, &unknowns);
        }
        match lookup {
            Lookup::Found(validator) => self.validate(validator, document, &unknowns),
            Lookup::Refused(error) => Outcome::of(&document, [with_skip_hint(error, &document)]),
            Lookup::Foreign(misspelt_group) => self.skip_foreign(document, misspelt_group),
        }
    }

    /// The errors of a definition. Its warnings are for `kindsmith lint`, unless they are denied.
    fn lint(&self, document: &Document) -> Outcome {
        let kubernetes = self.kubernetes.unwrap_or_default();
        let findings = definition::lint_on(&document.value, kubernetes).into_iter();
        let reported = findings.filter_map(|found| self.levels.apply(found));
        Outcome::of(document, reported.filter(Diagnostic::is_error))
    }

    fn validate(&self, validator: &Validator, document: Document, unknowns: &Unknowns) -> Outcome {
        let old = self.history.predecessor(validator, &document);
        let root = root_schema(validator, &document.value);
        if let Some(subresource) = self.subresource {
            let write = |object| subresource.write(validator, object, old.clone());
            return self.judge(document, unknowns, root, write);
        }
        self.judge(document, unknowns, root, |object| match &old {
            Some(old) => {
                let update = validator.update(object.clone(), old.clone());
                update.with_forgiven(validator.create(object))
            }
            None => validator.create(object),
        })
    }

    /// The outcome of a `document` of the kind `Scale`.
    fn scale(&self, document: Document, unknowns: &Unknowns) -> Outcome {
        match subresource::scaled_object(&document, &self.definitions.catalog, &self.history) {
            Ok((validator, old)) => {
                let write = |scale| validator.update_scale(&scale, old.clone());
                self.judge(document, unknowns, None, write)
            }
            Err(error) => Outcome::of(&document, [*error]),
        }
    }

    fn validate_built_in(
        &self,
        validator: BuiltinValidator,
        document: Document,
        unknowns: &Unknowns,
    ) -> Outcome {
        let mut old = self.history.built_in_predecessor(&document);
        let of_old = old.as_mut().map(Unknowns::take_from).unwrap_or_default();
        let unknown = Vec::from_iter(unknowns.places().chain(of_old.places()));
        self.judge(document, unknowns, None, |object| match &old {
            Some(old) => validator.update_with_unknowns(&object, old, &unknown),
            None => validator.create(&object),
        })
    }

    /// The outcome that `verdict_on` gives `document`, as far as its values are known.
    fn judge(
        &self,
        mut document: Document,
        unknowns: &Unknowns,
        root: Option<&Node>,
        verdict_on: impl Fn(Value) -> Verdict,
    ) -> Outcome {
        let kind = document.kind().unwrap_or_default().to_owned();
        let name = document.name().unwrap_or_default().to_owned();
        let verdict = unknowns.judge(document.value.take(), root, verdict_on);
        let (object, diagnostics) = verdict.located(&document).into_parts();

        if diagnostics
            .iter()
            .any(|found| found.code == Code::Ratcheted)
        {
            self.files.summary.count(Gap::Forgiven);
        }
        document.diagnostics = diagnostics;
        let outcome = Outcome::of(&document, self.unchecked(unknowns)).named(&kind, &name);
        match object {
            Some(object) if self.show_object => with_object(outcome, object),
            _ => outcome,
        }
    }

    /// Counts a document with `unknowns`, and gives a finding for each if those are reported.
    fn unchecked(&self, unknowns: &Unknowns) -> Vec<Diagnostic> {
        if unknowns.places().next().is_none() {
            return Vec::new();
        }
        self.files.summary.count(Gap::UnknownValues);
        if !self.levels.reports(Code::UnknownValue) {
            return Vec::new();
        }
        let message = "not checked: this is encrypted, still to be substituted, or under `skip`";
        let finding = |place: &Path| Diagnostic::new(Code::UnknownValue, message).at(place.clone());
        unknowns.places().map(finding).collect()
    }

    /// The outcome of a `document` whose group has no definition.
    fn skip_foreign(&self, mut document: Document, misspelt_group: Option<Diagnostic>) -> Outcome {
        let is_built_in = BuiltinValidator::covers(&document.value);
        let is_object = ["metadata", "spec"]
            .iter()
            .any(|key| !document.value[key].is_null());
        if !is_object && !is_built_in && misspelt_group.is_none() && !self.files.is_named(&document)
        {
            // Many programs give their settings an `apiVersion` and a `kind`.
            return self.files.pass_over_document(&document, Cause::OtherData);
        }

        if is_built_in && self.kubernetes.is_none() {
            self.count_kind(&document, Gap::BuiltIn);
        } else {
            self.count_kind(&document, Gap::Undefined);
        }
        document.diagnostics.extend(misspelt_group);
        if self.levels.reports(Code::SkippedKind) {
            document.diagnostics.extend(skipped_kind(&document));
        }
        Outcome::skipped(&document)
    }

    fn count_kind(&self, document: &Document, gap: fn(String) -> Gap) {
        if let Some(kind) = KindName::of(document) {
            self.files.summary.count(gap(kind.to_string()));
        }
    }
}

/// The schema of the version that `object` is written in.
fn root_schema<'a>(validator: &'a Validator, object: &Value) -> Option<&'a Node> {
    let (_, version) = object["apiVersion"].as_str()?.split_once('/')?;
    validator.definition().version(version)?.schema.as_ref()
}

/// Tells how to get past a kind that its group lacks, unless it looks misspelt.
fn with_skip_hint(error: Diagnostic, document: &Document) -> Diagnostic {
    if error.code != Code::UnknownKind || error.hint.is_some() {
        return error;
    }
    error.hint(KindName::of(document).as_ref().map(skip_hint))
}

fn skipped_kind(document: &Document) -> Option<Diagnostic> {
    let kind = KindName::of(document)?;
    let message = format!("{kind} is not checked: no definition of its group is known");
    let skipped = Diagnostic::new(Code::SkippedKind, message).hint(skip_hint(&kind));
    Some(skipped.at(["kind"].into()))
}

fn skip_hint(kind: &KindName) -> String {
    format!("give its definition with `--crd`, or leave it unchecked with `--skip {kind}`")
}

/// Adds the server's answer to the text and the JSON of `outcome`.
fn with_object(outcome: Outcome, object: Value) -> Outcome {
    let text = kindsmith_yaml::to_string(&object).unwrap_or_default();
    outcome
        .with_text(format!("---\n{text}"))
        .with("object", object)
}
