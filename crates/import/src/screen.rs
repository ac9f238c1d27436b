//! Refuses what cannot be imported, and takes out the little that the generator would refuse.

use std::collections::HashMap;

use kindsmith::diagnostic::{Code, Diagnostic, Focus, Path, Reason};
use kindsmith::model::{Definition, Node};
use kindsmith_validate::{ValueValidator, definition};

use crate::DefinitionFinding;

/// A copy of the whole definition, which kubectl leaves on what it applies.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// Leaves in `definitions` what will be carried. Returns the errors and warnings about them.
pub(crate) fn screen(definitions: &mut [Definition]) -> Vec<DefinitionFinding> {
    let mut findings = Vec::new();
    let mut names = NamesInUse::default();
    for (position, definition) in definitions.iter_mut().enumerate() {
        definition.metadata.annotations.remove(LAST_APPLIED);

        let mut found = definition::check(definition);
        if !found.iter().any(Diagnostic::is_error) {
            definition.notes.lenient = has_mistake(definition, &found);
            found.extend(names.clash_with(definition));
            names.add(definition);
            found.extend(selector_with_expressions(definition));
            drop_invalid_examples(definition, &mut found);
        }

        findings.extend(found.into_iter().map(|diagnostic| DefinitionFinding {
            definition: position,
            diagnostic,
        }));
    }
    findings
}

/// Whether the generator would refuse `definition` for something that the server lets through.
fn has_mistake(definition: &Definition, found: &[Diagnostic]) -> bool {
    if found
        .iter()
        .any(|fault| fault.reason == Reason::Declaration)
    {
        return true;
    }
    // The derive declares `apiVersion` and `kind`, which is a mistake on a root that is no object.
    let versions = definition.spec.versions.iter();
    versions
        .flat_map(|version| &version.schema)
        .any(|root| root.int_or_string)
}

/// For each API group, the kind that each of its names belongs to.
#[derive(Default)]
struct NamesInUse(HashMap<String, HashMap<String, String>>);

/// One of the names of a kind.
struct Name {
    /// Its key in `spec.names`.
    key: &'static str,
    text: String,
}

impl NamesInUse {
    fn clash_with(&self, definition: &Definition) -> Option<Diagnostic> {
        let group = &definition.spec.group;
        let owners = self.0.get(group)?;
        names_of(definition).into_iter().find_map(|name| {
            let Name { key, text } = name;
            let owner = owners.get(&text)?;
            let message = format!("`{text}` already names {owner} in {group}, in an earlier input");
            let hint = "import one definition of each kind; `--exclude` leaves out files";
            let error = Diagnostic::error(Reason::Declaration, message);
            Some(
                error
                    .at(["spec", "names", key].into())
                    .hint(hint.to_owned()),
            )
        })
    }

    fn add(&mut self, definition: &Definition) {
        let owners = self.0.entry(definition.spec.group.clone()).or_default();
        for name in names_of(definition) {
            owners.insert(name.text, definition.spec.names.kind.clone());
        }
    }
}

fn names_of(definition: &Definition) -> Vec<Name> {
    let names = &definition.spec.names;
    let singular = match names.singular.as_str() {
        "" => names.kind.to_lowercase(),
        stated => stated.to_owned(),
    };
    let name = |key, text: &str| Name {
        key,
        text: text.to_owned(),
    };

    let mut all = vec![
        name("kind", &names.kind),
        name("plural", &names.plural),
        name("singular", &singular),
    ];
    for short_name in &names.short_names {
        all.push(name("shortNames", short_name));
    }
    all
}

fn selector_with_expressions(definition: &Definition) -> Option<Diagnostic> {
    let composite = definition.notes.composite.as_ref()?;
    let selector = composite.default_revision_selector.as_ref()?;
    if selector["matchExpressions"].is_null() {
        return None;
    }
    let path = Path::from(["spec", "defaultCompositionRevisionSelector"]).join("matchExpressions");
    Some(not_carried(
        path,
        "`revision_labels` selects by labels only",
    ))
}

/// The server never looks at an example, but the generator shows only those that are valid.
fn drop_invalid_examples(definition: &mut Definition, found: &mut Vec<Diagnostic>) {
    for (position, version) in definition.spec.versions.iter_mut().enumerate() {
        let path = Path::from(["spec", "versions"]).join(position);
        if let Some(root) = &mut version.schema {
            let path = path.join("schema").join("openAPIV3Schema");
            drop_invalid_examples_below(root, &path, found);
        }
    }
}

fn drop_invalid_examples_below(node: &mut Node, path: &Path, found: &mut Vec<Diagnostic>) {
    if let Some(example) = node.example.clone()
        && let Some(error) = ValueValidator::new(node).validate(example).errors().next()
    {
        node.example = None;
        let why = format!("its own schema refuses this example: {}", error.message);
        found.push(not_carried(path.join("example"), &why));
    }

    for (name, field) in &mut node.properties {
        drop_invalid_examples_below(field, &path.join("properties").join(name.as_str()), found);
    }
    let keyword = match node.item() {
        Some(_) => "items",
        None => "additionalProperties",
    };
    if let Some(element) = node.element_mut() {
        drop_invalid_examples_below(element, &path.join(keyword), found);
    }
}

fn not_carried(path: Path, why: &str) -> Diagnostic {
    Diagnostic::new(Code::NotCarried, format!("not carried: {why}"))
        .at(path)
        .focus(Focus::Key)
}
