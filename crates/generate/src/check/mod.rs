//! Everything that must hold before a file is written.

mod allow;
mod bounds;
mod conventions;
mod definition;
mod environments;
mod examples;
mod readable;
mod score;
mod starter;
mod versions;
mod wording;

use std::borrow::Cow;
use std::slice;

use kindsmith::model::Definition;
use kindsmith::{Api, SettingsSchema};
use kindsmith_console::parallel;
use kindsmith_contract::Contract;
use kindsmith_validate::{Kubernetes, Validator};

use crate::checked::{CheckedApi, CheckedChannel, Kind, KindVersion};
use crate::finding::Findings;

/// Adds all faults to `findings`. Returns the checked API if none is an error.
pub(crate) fn all<'a>(
    api: &'a Api,
    kubernetes: Kubernetes,
    findings: &mut Findings,
) -> Option<CheckedApi<'a>> {
    findings.extend(api.diagnostics.iter().cloned());
    let schemas = if findings.has_error() {
        Schemas::Incomplete
    } else {
        Schemas::Complete
    };

    let mut checked = check_kinds(&api.kinds, api, schemas, kubernetes, findings);
    score::check_providers(&api.kinds, findings);
    if checked.kinds.len() == api.kinds.len() {
        examples::check_use_cases(&api.kinds, kubernetes, findings);
        for environment in api.environments() {
            let (name, narrowed) = (environment.name, environment.kinds);
            environments::check(name, narrowed, &api.kinds, kubernetes, findings);
        }
    }
    for channel in api.channels() {
        checked.channels.push(CheckedChannel {
            name: channel.name,
            api: check_kinds(channel.kinds, api, schemas, kubernetes, findings),
        });
    }
    for SettingsSchema { name, root, .. } in api.settings() {
        definition::check_settings(name, root, findings);
    }
    if findings.has_error() {
        return None;
    }

    checked.settings = api.settings().collect();
    checked.environments = api.environments().collect();
    for environment in api.environments() {
        let contract = &mut checked.contract;
        contract.add_environment(environment.name, environment.kinds);
    }
    Some(checked)
}

/// Whether the derives could describe every type.
#[derive(Clone, Copy, PartialEq)]
enum Schemas {
    Complete,
    Incomplete,
}

/// Checks the `definitions` of one channel of `api`, or its standard ones. Keeps those that are
/// sound.
fn check_kinds<'a>(
    definitions: &'a [Definition],
    api: &'a Api,
    schemas: Schemas,
    kubernetes: Kubernetes,
    findings: &mut Findings,
) -> CheckedApi<'a> {
    let check_kind = |kind| {
        let mut own = findings.blank();
        // Only a sound definition judges examples, or its one mistake would come back for each.
        let is_sound = definition::check(kind, kubernetes, &mut own);
        if !is_sound || schemas == Schemas::Incomplete {
            return (None, own);
        }
        let checked = with_examples(kind, kubernetes, &mut own);
        versions::check(kind, &api.operator, kubernetes, &mut own);
        (Some(checked), own)
    };
    let mut kinds = Vec::new();
    for (kind, own) in parallel::map(definitions, check_kind) {
        kinds.extend(kind);
        findings.append(own);
    }

    let mut contract = Contract::default();
    if !findings.has_error() {
        contract = contract_of(definitions);
        link(&mut kinds, &mut contract);
    }
    CheckedApi {
        kinds,
        settings: Vec::new(),
        environments: Vec::new(),
        operator: &api.operator,
        contract,
        kubernetes,
        channels: Vec::new(),
        with_all_gates: api.kinds_with_all_gates(),
    }
}

/// [`Contract::of`], on all cores.
fn contract_of(definitions: &[Definition]) -> Contract {
    let mut whole = Contract::of(&[]);
    for part in parallel::map(definitions, |kind| Contract::of(slice::from_ref(kind))) {
        whole.kinds.extend(part.kinds);
        whole.use_cases.extend(part.use_cases);
    }
    whole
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
    kubernetes: Kubernetes,
    findings: &mut Findings,
) -> Kind<'a> {
    let validator = &Validator::new(definition.clone()).on(kubernetes);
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
            installed_root: match definition.notes.composite {
                Some(_) => Cow::Owned(installed_root.clone()),
                None => Cow::Borrowed(root),
            },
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
