//! A pod's volumes.

use std::collections::{BTreeSet, HashSet};

use kindsmith_core_schemas::Feature;
use kindsmith_go::fmt::lower_case;
use kindsmith_validate::internal::cause;

use super::references::{self, Use};
use super::{Names, Origin};
use crate::amount::Amount;
use crate::field::Field;
use crate::rules::claim;
use crate::syntax;

/// Each source with the fields that it needs. Of several, the server takes the first in this order.
/// A volume without any is an `emptyDir`.
const SOURCES: [(&str, &[&str]); 29] = [
    ("emptyDir", &[]),
    ("hostPath", &["path"]),
    ("gitRepo", &["repository"]),
    ("gcePersistentDisk", &["pdName"]),
    ("awsElasticBlockStore", &["volumeID"]),
    ("secret", &["secretName"]),
    ("nfs", &["server", "path"]),
    ("iscsi", &["targetPortal", "iqn"]),
    ("glusterfs", &["endpoints", "path"]),
    ("flocker", &[]),
    ("persistentVolumeClaim", &["claimName"]),
    ("rbd", &["monitors", "image"]),
    ("cinder", &["volumeID"]),
    ("cephfs", &["monitors"]),
    ("quobyte", &["volume"]),
    ("downwardAPI", &[]),
    ("fc", &[]),
    ("flexVolume", &["driver"]),
    ("configMap", &["name"]),
    ("azureFile", &["secretName", "shareName"]),
    ("vsphereVolume", &["volumePath"]),
    ("photonPersistentDisk", &["pdID"]),
    ("portworxVolume", &["volumeID"]),
    ("azureDisk", &["diskName", "diskURI"]),
    ("storageos", &["volumeName"]),
    ("projected", &[]),
    ("scaleIO", &["gateway", "system", "volumeName"]),
    ("csi", &["driver"]),
    ("ephemeral", &[]),
];

const HOST_PATH_TYPES: [&str; 8] = [
    "",
    "BlockDevice",
    "CharDevice",
    "Directory",
    "DirectoryOrCreate",
    "File",
    "FileOrCreate",
    "Socket",
];

/// Gives the names that a container can mount.
pub(super) fn check<'a>(volumes: Field<'a>, origin: Origin<'a>) -> Names<'a> {
    let mut lists = vec![volumes];
    // A StatefulSet's claims come first, and replace the volumes of their names.
    let mut claimed = BTreeSet::new();
    if let Origin::StatefulSet(claims) = origin {
        lists.push(claims);
        for name in claims.items().map(|claim| claim.get("metadata.name")) {
            let name = name.spelled_as(volumes.item(claimed.len()).get("name"));
            name.required_to_be(syntax::dns_label);
            claimed.insert(name.text());
        }
    }

    let mut names = HashSet::new();
    let own = volumes.items();
    let own = own.filter(|volume| !claimed.contains(volume.get("name").text()));
    for (index, volume) in (claimed.len()..).zip(own) {
        let volume = volume.spelled_as(volumes.item(index));
        let name = volume.get("name");
        name.required_to_be(syntax::dns_label);
        name.unique_among(&mut names);
        check_sources(volume);
    }
    claimed.extend(names);
    Names::new(claimed, &lists)
}

fn check_sources(volume: Field<'_>) {
    let mut sources = SOURCES
        .iter()
        .filter(|(name, _)| volume.value.get(name).is_some());
    if let Some(&(name, required)) = sources.next() {
        let source = volume.get(name);
        for field in required {
            source.get(field).required();
        }
        check_source(name, source);
    }
    for (extra, _) in sources {
        volume
            .get(extra)
            .forbidden("may not specify more than 1 volume type");
    }
}

fn check_source(name: &str, source: Field<'_>) {
    check_mode(source.get("defaultMode"));
    match name {
        "configMap" | "secret" => source.get("items").items().for_each(check_key_file),
        "downwardAPI" => check_downward_files(source),
        "projected" => check_projections(source),
        "hostPath" => {
            source.get("path").must_be(syntax::path_without_backsteps);
            source.get("type").one_of(&HOST_PATH_TYPES);
        }
        "nfs" => {
            let path = source.get("path");
            if !path.text().starts_with('/') {
                path.invalid("must be an absolute path");
            }
        }
        "emptyDir" => {
            let limit = source.get("sizeLimit");
            if Amount::of(limit.value).is_some_and(|size| size.millis < 0) {
                limit.forbidden("SizeLimit field must be a valid resource quantity");
            }
        }
        "csi" => source
            .get("driver")
            .empty_or(|driver: &str| syntax::subdomain(&lower_case(driver))),
        "ephemeral" => check_claim_template(source.get("volumeClaimTemplate")),
        _ => {}
    }
}

fn check_claim_template(template: Field<'_>) {
    if !template.is_set() {
        return template.missing("");
    }
    claim::check_spec(template.get("spec"));
    let metadata = template.get("metadata");
    metadata.get("labels").labels();
    metadata.get("annotations").annotations();
    for (_, field) in metadata.those_set(&["name", "namespace"]) {
        if !field.is_empty() {
            field.forbidden("cannot be set");
        }
    }
}

fn check_mode(mode: Field<'_>) {
    if mode
        .integer()
        .is_some_and(|mode| !(0..=0o777).contains(&mode))
    {
        let detail = "must be a number between 0 and 0777 (octal), both inclusive";
        let digits = mode.count().to_string();
        let is_octal = digits.len() == 3 && digits.chars().all(|digit| digit.is_digit(8));
        let hint = is_octal.then(|| format!("did you mean `0{digits}`?"));
        mode.report(cause::invalid(mode, detail).hint(hint));
    }
}

fn check_file(file: Field<'_>) {
    file.get("path").required_to_be(syntax::projected_path);
    check_mode(file.get("mode"));
}

/// A file that holds one key of a ConfigMap or Secret.
fn check_key_file(file: Field<'_>) {
    file.get("key").required();
    check_file(file);
}

/// The server leaves `items` and the index out of these fields' names.
fn check_downward_files(source: Field<'_>) {
    for file in source.get("items").items() {
        let file = file.spelled_as(source);
        check_file(file);
        let (field, resource) = (file.get("fieldRef"), file.get("resourceFieldRef"));
        match (field.if_set(), resource.if_set()) {
            (None, None) => file.missing("one of fieldRef and resourceFieldRef is required"),
            (Some(_), None) => references::check_field(field, Use::File),
            (None, Some(_)) => references::check_resource(resource, Use::File),
            (Some(_), Some(_)) => file.invalid_as(
                "resource",
                "fieldRef and resourceFieldRef can not be specified simultaneously",
            ),
        }
    }
}

fn check_projections(volume: Field<'_>) {
    const KNOWN: [&str; 4] = ["secret", "configMap", "downwardAPI", "serviceAccountToken"];
    let mut paths = HashSet::new();
    for projection in volume.get("sources").items() {
        if projection.those_set(&KNOWN).count() > 1 {
            projection.forbidden("may not specify more than 1 volume type per source");
        }
        for (name, source) in projection.those_set(&KNOWN) {
            match name {
                "serviceAccountToken" => check_token(source, volume),
                "downwardAPI" => check_downward_files(source),
                _ => {
                    source.get("name").required();
                    source.get("items").items().for_each(check_key_file);
                }
            }
            for path in source.get("items").items().map(|file| file.get("path")) {
                if !path.is_empty() && !paths.insert(path.text()) {
                    let shown = source.get("name").if_set().unwrap_or(path);
                    path.spelled_as(volume)
                        .invalid_as(shown, "conflicting duplicate paths");
                }
            }
        }
    }
}

fn check_token(token: Field<'_>, volume: Field<'_>) {
    let lifetime = token.get("expirationSeconds");
    lifetime.within(
        600..=i64::MAX,
        "may not specify a duration less than 10 minutes",
    );
    lifetime.within(
        i64::MIN..=1 << 32,
        "may not specify a duration larger than 2^32 seconds",
    );
    let path = token.get("path").spelled_as(volume.get("path"));
    if path.required().is_some() && path.since(Feature::LocalTokenPaths) {
        path.must_be(syntax::projected_path);
    }
}
