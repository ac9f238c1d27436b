//! Everything that must hold before a file is written.

mod definition;
mod examples;
mod starter;
mod wording;

use kindsmith::Api;
use kindsmith::model::Definition;
use kindsmith_validate::Validator;

use crate::catalog::{Catalog, Kind, KindVersion};
use crate::finding::Findings;

/// Adds all faults to `findings`. Returns the catalog if none is an error.
pub(crate) fn all<'a>(api: &'a Api, findings: &mut Findings) -> Option<Catalog<'a>> {
    api.diagnostics
        .iter()
        .for_each(|diagnostic| findings.add(diagnostic.clone()));
    let is_whole = !findings.has_error();
    // Examples are judged only by a sound definition, or its one mistake would come back for each.
    let sound: Vec<_> = api
        .kinds
        .iter()
        .filter(|kind| definition::check(kind, findings) && is_whole)
        .collect();
    let kinds = sound
        .into_iter()
        .map(|definition| with_examples(definition, findings))
        .collect();
    for (name, root) in &api.settings {
        definition::check_settings(name, root, findings);
    }
    (!findings.has_error()).then_some(Catalog {
        kinds,
        settings: &api.settings,
    })
}

fn with_examples<'a>(definition: &'a Definition, findings: &mut Findings) -> Kind<'a> {
    let validator = Validator::new(definition.clone());
    let versions = definition.spec.versions.iter().filter_map(|version| {
        let root = version.schema.as_ref()?;
        let mut checked = KindVersion {
            definition,
            version,
            root,
            examples: Vec::new(),
            starter: Default::default(),
        };
        examples::check_field_examples(root, "", findings);
        checked.examples = examples::read(&checked, &validator, findings);
        checked.starter = match checked.examples.first() {
            Some(example) => example.document.value.clone(),
            None => starter::make_up(&checked, &validator, findings),
        };
        Some(checked)
    });
    Kind {
        definition,
        versions: versions.collect(),
    }
}
