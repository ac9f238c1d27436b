//! Everything that must hold before a file is written.

mod allow;
mod definition;
mod environments;
mod examples;
mod starter;
mod wording;

use kindsmith::Api;
use kindsmith::model::Definition;
use kindsmith_contract::Contract;
use kindsmith_validate::Validator;

use crate::checked::{CheckedApi, Kind, KindVersion};
use crate::finding::Findings;

/// Adds all faults to `findings`. Returns the checked API if none is an error.
pub(crate) fn all<'a>(api: &'a Api, findings: &mut Findings) -> Option<CheckedApi<'a>> {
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
    let mut validators = kindsmith_validate::Catalog::default();
    sound
        .iter()
        .for_each(|&kind| _ = validators.insert(kind.clone()));
    let mut kinds: Vec<_> = sound
        .into_iter()
        .filter_map(|kind| {
            Some(with_examples(
                kind,
                validators.get(&kind.spec.group, &kind.spec.names.kind)?,
                findings,
            ))
        })
        .collect();
    if kinds.len() == api.kinds.len() {
        examples::check_use_cases(&api.kinds, &validators, findings);
        api.environments
            .iter()
            .for_each(|(name, narrowed)| environments::check(name, narrowed, &api.kinds, findings));
    }
    api.settings
        .iter()
        .for_each(|(name, root)| definition::check_settings(name, root, findings));
    if findings.has_error() {
        return None;
    }
    let mut contract = Contract::new(&api.kinds, &api.environments);
    for (kind, about) in kinds.iter_mut().zip(&mut contract.kinds) {
        for version in &mut about.versions {
            version.json_schema = kind
                .versions
                .iter()
                .find(|it| it.api_version() == version.api_version)
                .map(KindVersion::schema_path);
        }
        kind.about = about.clone();
    }
    Some(CheckedApi {
        kinds,
        settings: &api.settings,
        environments: &api.environments,
        contract,
    })
}

fn with_examples<'a>(
    definition: &'a Definition,
    validator: &Validator,
    findings: &mut Findings,
) -> Kind<'a> {
    let versions = definition
        .spec
        .versions
        .iter()
        .zip(&validator.definition().spec.versions);
    let versions = versions.filter_map(|(version, installed)| {
        let (root, installed_root) = (version.schema.as_ref()?, installed.schema.clone()?);
        let mut checked = KindVersion {
            definition,
            version,
            root,
            installed_root,
            examples: Vec::new(),
            starter: Default::default(),
        };
        examples::check_field_examples(root, "", findings);
        checked.examples = examples::read(&checked, validator, findings);
        checked.starter = match checked.examples.first() {
            Some(example) => example.document.value.clone(),
            None => starter::make_up(&checked, validator, findings),
        };
        Some(checked)
    });
    Kind {
        definition,
        about: Default::default(),
        versions: versions.collect(),
    }
}
