//! Links to the API reference on kubernetes.io.

use crate::schemas;

const REFERENCE: &str = "https://kubernetes.io/docs/reference/generated/kubernetes-api";

/// Where the type `name` is documented, in the newest recorded release that has it.
pub fn reference_url(name: &str) -> Option<String> {
    let newest = schemas().releases().last().copied();
    let release = schemas().history(name)?.last_release().or(newest)?;
    let (package, short_name) = name.rsplit_once('.')?;
    let anchor = format!("{}-{}", short_name.to_lowercase(), section(package)?);
    Some(format!("{REFERENCE}/v{release}/#{anchor}"))
}

/// How an anchor ends for the types of `package`, such as `v1-networking-k8s-io`.
fn section(package: &str) -> Option<String> {
    match package {
        "io.k8s.apimachinery.pkg.apis.meta.v1" => return Some("v1-meta".to_owned()),
        "io.k8s.apimachinery.pkg.api.resource" => return Some("resource-core".to_owned()),
        _ => {}
    }
    // Only a kind knows the full name of its group.
    let prefix = format!("{package}.");
    let kind = schemas()
        .histories()
        .filter(|(name, _)| name.starts_with(&prefix))
        .find_map(|(_, history)| history.newest_facts()?.kind.as_ref())?;
    let group = match kind.group.as_str() {
        "" => "core".to_owned(),
        group => group.replace('.', "-"),
    };
    Some(format!("{}-{group}", kind.version))
}

#[cfg(test)]
mod tests {
    use super::reference_url;

    #[test]
    fn an_anchor_has_the_type_its_version_and_its_whole_group() {
        for (name, anchor) in [
            ("api.core.v1.PodSpec", "podspec-v1-core"),
            (
                "api.rbac.v1.Subject",
                "subject-v1-rbac-authorization-k8s-io",
            ),
            (
                "apimachinery.pkg.apis.meta.v1.Condition",
                "condition-v1-meta",
            ),
        ] {
            let url = reference_url(&format!("io.k8s.{name}")).unwrap();
            assert_eq!(url.split_once('#').unwrap().1, anchor);
        }
    }
}
