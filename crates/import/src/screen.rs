//! Refuses what cannot be imported, and takes out the little that the generator would refuse.

use std::collections::HashMap;

use kindsmith::diagnostic::{Code, Diagnostic, Focus, Path, Reason};
use kindsmith::model::{Definition, Node};
use kindsmith_validate::{ValueValidator, definition};

use crate::Finding;

/// A copy of the whole definition, which kubectl leaves on what it applies.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// The definitions as they will be carried, with the warnings about them.
pub(crate) fn screen(
    definitions: &[Definition],
) -> Result<(Vec<Definition>, Vec<Finding>), Vec<Finding>> {
    let (mut definitions, mut findings) = (definitions.to_vec(), Vec::new());
    let mut claims = Claims::default();
    for (position, definition) in definitions.iter_mut().enumerate() {
        definition.metadata.annotations.remove(LAST_APPLIED);
        let mut found = definition::check(definition);
        if !found.iter().any(Diagnostic::is_error) {
            definition.notes.lenient = has_mistake(definition, &found);
            claims.add(definition, &mut found);
            drop_unsayable(definition, &mut found);
        }
        findings.extend(found.into_iter().map(|diagnostic| Finding {
            definition: position,
            diagnostic,
        }));
    }
    if findings.iter().any(|it| it.diagnostic.is_error()) {
        return Err(findings);
    }
    Ok((definitions, findings))
}

/// The derive declares `apiVersion` and its kin, which is a mistake on a root that is no object.
fn has_mistake(definition: &Definition, found: &[Diagnostic]) -> bool {
    let mut roots = definition
        .spec
        .versions
        .iter()
        .flat_map(|version| &version.schema);
    found.iter().any(|it| it.reason == Reason::Declaration) || roots.any(|root| root.int_or_string)
}

fn not_carried(path: Path, why: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(Code::NotCarried, format!("not carried: {why}"))
        .at(path)
        .focus(Focus::Key)
}

/// The kind that each name of each group belongs to.
#[derive(Default)]
struct Claims(HashMap<(String, String), String>);

impl Claims {
    fn add(&mut self, definition: &mut Definition, found: &mut Vec<Diagnostic>) {
        let (group, names) = (&definition.spec.group, &definition.spec.names);
        let singular = match names.singular.as_str() {
            "" => names.kind.to_lowercase(),
            stated => stated.to_owned(),
        };
        let own = [
            ("kind", &names.kind),
            ("plural", &names.plural),
            ("singular", &singular),
        ];
        let all: Vec<_> = own
            .into_iter()
            .chain(names.short_names.iter().map(|it| ("shortNames", it)))
            .collect();
        let clash = all.iter().find_map(|&(key, name)| {
            Some((key, name, self.0.get(&(group.clone(), name.clone()))?))
        });
        if let Some((key, name, owner)) = clash {
            let message = format!("`{name}` already names {owner} in {group}, in an earlier input");
            let hint = "import one definition of each kind; `--exclude` leaves out files";
            found.push(
                Diagnostic::error(Reason::Declaration, message)
                    .at(["spec", "names", key].into())
                    .hint(hint.to_owned()),
            );
        }
        self.0.extend(
            all.into_iter()
                .map(|(_, name)| ((group.clone(), name.clone()), names.kind.clone())),
        );
    }
}

fn drop_unsayable(definition: &mut Definition, found: &mut Vec<Diagnostic>) {
    let selector = definition
        .notes
        .composite
        .as_ref()
        .and_then(|it| it.default_revision_selector.as_ref());
    if selector.is_some_and(|selector| !selector["matchExpressions"].is_null()) {
        let path = [
            "spec",
            "defaultCompositionRevisionSelector",
            "matchExpressions",
        ];
        found.push(not_carried(
            path.into(),
            "`revision_labels` selects by labels only",
        ));
    }
    for (position, version) in definition.spec.versions.iter_mut().enumerate() {
        let path = Path::from(["spec", "versions"])
            .join(position)
            .join("schema")
            .join("openAPIV3Schema");
        if let Some(root) = &mut version.schema {
            drop_invalid_examples(root, &path, found);
        }
    }
}

/// The server never looks at an example, but the generator shows only those that are valid.
fn drop_invalid_examples(node: &mut Node, path: &Path, found: &mut Vec<Diagnostic>) {
    if let Some(example) = node.example.clone()
        && let Some(error) = ValueValidator::new(node).validate(example).errors().next()
    {
        node.example = None;
        found.push(not_carried(
            path.join("example"),
            format_args!("its own schema refuses this example: {}", error.message),
        ));
    }
    for (name, field) in &mut node.properties {
        drop_invalid_examples(field, &path.join("properties").join(name.as_str()), found);
    }
    let keyword = if node.item().is_some() {
        "items"
    } else {
        "additionalProperties"
    };
    if let Some(element) = node.element_mut() {
        drop_invalid_examples(element, &path.join(keyword), found);
    }
}
