//! What templates see as `.env`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

/// The variables that kubara demands, each with its name in a template.
const REQUIRED: [(&str, &str); 4] = [
    ("PROJECT_NAME", "ProjectName"),
    ("PROJECT_STAGE", "ProjectStage"),
    (
        "ARGOCD_WIZARD_ACCOUNT_PASSWORD",
        "ArgocdWizardAccountPassword",
    ),
    ("ARGOCD_GIT_HTTPS_URL", "ArgocdGitHttpsUrl"),
];

/// Likewise those that are empty unless they are set.
const OPTIONAL: [(&str, &str); 6] = [
    ("ARGOCD_GIT_USERNAME", "ArgocdGitUsername"),
    ("ARGOCD_GIT_PAT_OR_PASSWORD", "ArgocdGitPatOrPassword"),
    ("ARGOCD_HELM_REPO_USERNAME", "ArgocdHelmRepoUsername"),
    ("ARGOCD_HELM_REPO_PASSWORD", "ArgocdHelmRepoPassword"),
    ("ARGOCD_HELM_REPO_URL", "ArgocdHelmRepoUrl"),
    ("DOCKERCONFIG_BASE64", "DockerconfigBase64"),
];

/// Each of `variables` under its own name, and kubara's under their names in a template too.
pub(super) fn context(variables: &BTreeMap<String, String>) -> Value {
    let mut env = variables.clone();
    for (variable, name) in REQUIRED.into_iter().chain(OPTIONAL) {
        if let Some(value) = variables.get(variable) {
            env.entry(name.to_owned()).or_insert_with(|| value.clone());
        }
    }
    for (_, name) in OPTIONAL {
        env.entry(name.to_owned()).or_default();
    }
    json!(env)
}
