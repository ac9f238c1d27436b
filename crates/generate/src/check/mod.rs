//! Everything that must hold before a file is written.

mod allow;
mod bounds;
mod definition;
mod environments;
mod examples;
mod readable;
mod starter;
mod wording;

use kindsmith::model::Definition;
use kindsmith::{Api, NarrowedKinds, SettingsSchema};
use kindsmith_contract::Contract;
use kindsmith_validate::{Catalog, Kubernetes, Validator};

use crate::checked::{CheckedApi, Kind, KindVersion};
use crate::finding::Findings;

/// Adds all faults to `findings`. Returns the checked API if none is an error.
pub(crate) fn all<'a>(
    api: &'a Api,
    kubernetes: Kubernetes,
    findings: &mut Findings,
) -> Option<CheckedApi<'a>> {
    findings.extend(api.diagnostics.iter().cloned());
    let schemas_are_complete = !findings.has_error();

    // Only a sound definition judges examples, or its one mistake would come back for each of them.
    let mut sound = Vec::new();
    for kind in &api.kinds {
        let is_sound = definition::check(kind, kubernetes, findings);
        if is_sound && schemas_are_complete {
            sound.push(kind);
        }
    }
    let validators = Catalog::from_iter(sound.iter().copied().cloned()).on(kubernetes);
    let mut kinds = Vec::new();
    for kind in sound {
        if let Some(validator) = validators.get(&kind.spec.group, &kind.spec.names.kind) {
            kinds.push(with_examples(kind, validator, kubernetes, findings));
        }
    }

    if kinds.len() == api.kinds.len() {
        examples::check_use_cases(&api.kinds, &validators, findings);
        for NarrowedKinds {
            name,
            kinds: narrowed,
            ..
        } in api.environments()
        {
            environments::check(name, narrowed, &api.kinds, kubernetes, findings);
        }
    }
    for SettingsSchema { name, root, .. } in api.settings() {
        definition::check_settings(name, root, findings);
    }
    if findings.has_error() {
        return None;
    }

    let mut contract = Contract::of(&api.kinds);
    for NarrowedKinds {
        name,
        kinds: narrowed,
        ..
    } in api.environments()
    {
        contract.add_environment(name, narrowed);
    }
    link(&mut kinds, &mut contract);
    Some(CheckedApi {
        kinds,
        settings: api.settings().collect(),
        environments: api.environments().collect(),
        operator: &api.operator,
        contract,
        kubernetes,
    })
}

/// Gives the contract the path of each editor schema, and each kind its entry of the contract.
fn link(kinds: &mut [Kind], contract: &mut Contract) {
    for (kind, entry) in kinds.iter_mut().zip(&mut contract.kinds) {
        for version in &mut entry.versions {
            let is_same = |checked: &&KindVersion| checked.api_version() == version.api_version;
            version.json_schema = kind
                .versions
                .iter()
                .find(is_same)
                .map(KindVersion::schema_path);
        }
        kind.about = entry.clone();
    }
}

/// Checks the examples of each version of `definition`, and makes one up where there is none.
fn with_examples<'a>(
    definition: &'a Definition,
    validator: &Validator,
    kubernetes: Kubernetes,
    findings: &mut Findings,
) -> Kind<'a> {
    let installed_versions = &validator.definition().spec.versions;
    let mut versions = Vec::new();
    for (version, installed) in definition.spec.versions.iter().zip(installed_versions) {
        let (Some(root), Some(installed_root)) = (&version.schema, &installed.schema) else {
            continue;
        };
        let mut checked = KindVersion {
            definition,
            version,
            root,
            installed_root: installed_root.clone(),
            examples: Vec::new(),
            starter: Default::default(),
        };
        examples::check_field_examples(root, "", kubernetes, findings);
        readable::check(root, checked.kind(), findings);
        checked.examples = examples::read(&checked, validator, findings);
        checked.starter = match checked.examples.first() {
            Some(example) => example.document.value.clone(),
            None => starter::make_up(&checked, validator, findings),
        };
        versions.push(checked);
    }
    Kind {
        definition,
        about: Default::default(),
        versions,
    }
}
