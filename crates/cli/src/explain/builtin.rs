//! Kubernetes' own kinds as a contract.

use kindsmith_builtin::EXAMPLES;
use kindsmith_contract::Contract;
use kindsmith_validate::Release;

pub(super) fn contract(release: Release) -> Contract {
    let mut contract = Contract::of(&kindsmith_builtin::definitions(release));
    for kind in &mut contract.kinds {
        for version in &mut kind.versions {
            // The core group has no name.
            version.api_version = version.api_version.trim_start_matches('/').to_owned();
            // An example that is made up from the types would break the server's rules.
            version.examples = Vec::from_iter(example(&version.api_version, &kind.kind));
        }
    }
    contract
}

fn example(api_version: &str, kind: &str) -> Option<String> {
    let head = format!("apiVersion: {api_version}\nkind: {kind}\n");
    let examples = EXAMPLES.replace("\r\n", "\n");
    let mut examples = examples.split("---\n");
    examples
        .find(|text| text.starts_with(&head))
        .map(str::to_owned)
}
