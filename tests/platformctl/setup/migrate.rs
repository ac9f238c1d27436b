//! Each step of the migration, and `--write`.

use std::fs;

use kindsmith_tests::{files_below, reference, yaml};
use serde_json::Value;

use super::{assert_mentions, legacy, places};
use crate::{SERVER, Sandbox};

/// The migrated cluster, and the warnings.
#[track_caller]
fn migrate(version: &str, fields: &str) -> (Value, String) {
    let run = Sandbox::new().pipe(legacy(version, fields), "setup migrate -");
    let warnings = run.stderr.clone();
    (run.objects()[0]["spec"]["clusters"][0].clone(), warnings)
}

#[track_caller]
fn refusal(version: &str, fields: &str) -> String {
    Sandbox::new()
        .file("c.yaml", legacy(version, fields))
        .run("setup migrate c.yaml")
        .refusal(1)
}

#[test]
fn the_oldest_format_goes_through_every_step() {
    let fields = "\
argocd:
  repo:
    https:
      customer: {url: a, path: customer-service-catalog/helm, targetRevision: ''}
      managed: {url: b, path: infra/managed-service-catalog/helm/}
type: controlplane
stage: null
publicLoadBalancerIP: 192.0.2.1
privateLoadBalancerIP: 10.0.0.1
terraform: {projectId: p, kubernetesVersion: 1.30, dns: {name: example.com, email: a@example.com}}
services:
  argocd: {status: disabled, ingress: {annotations: {a: b}}}
  bootstrap-crds: {status: enabled}
  CERTMANAGER: {clusterIssuer: {name: ''}}
  metallb_legacy: {status: '', config: {kept: true}}
  kubePrometheusStack: {storageClassName: fast}
  myService: {ingress: {annotations: {blank: ''}}}
  externalDns:";
    let run = Sandbox::new()
        .file("c.yaml", legacy("", fields))
        .run("setup migrate c.yaml");
    insta::assert_snapshot!(format!("{}{}", run.stderr.clone(), run.output()));
}

#[test]
fn steps_start_at_the_version_of_the_file() {
    let (cluster, warnings) = migrate("v1alpha4", "services: {certManager: {}}");
    assert_eq!(cluster["services"], yaml("certManager: {}"));
    assert_eq!((cluster.get("catalogs"), warnings.as_str()), (None, ""));
    assert_eq!(
        migrate("v1alpha3", "catalogs: []").0["catalogs"],
        yaml("[]")
    );
    let (cluster, _) = migrate("v1alpha3", "services: {argo-cd: {status: disabled}}");
    assert_eq!(cluster["argocd"]["selfManaged"], "disabled");
    assert_eq!(
        migrate("v1alpha1", "publicLoadBalancerIP: ''").0["services"],
        yaml("{}")
    );
    assert_mentions(&refusal("v1alpha1", "type: worker"), &["Unsupported value"]);
    assert_mentions(
        &refusal("", "type: worker"),
        &["exactly one cluster must be of type hub"],
    );
    assert_mentions(&refusal("v2", ""), &["unknown version", "c.yaml:1:10"]);
}

#[test]
fn only_a_dropped_setting_gives_a_warning() {
    assert_eq!(
        migrate("", "terraform: {provider: none}\nservices: {argocd: {}}").1,
        ""
    );
    let (cluster, warnings) = migrate("v1alpha4", "terraform: {projectId: p}");
    assert_eq!(cluster.get("terraform"), None);
    assert_mentions(&warnings, &["dropped, with its projectId"]);
}

#[test]
fn an_old_key_beside_its_new_one_is_refused() {
    for (fields, old, new) in [
        (
            "services: {metalb: {}, metalLb: {}}",
            "services.metalb",
            "services.metalLb",
        ),
        (
            "services: {certManager: {}, cert-manager: {}}",
            "services.certManager",
            "services.cert-manager",
        ),
        (
            "services: {loki: {storageClassName: a, storage: {className: b}}}",
            "storageClassName",
            "storage.className",
        ),
        (
            "privateLoadBalancerIP: a\n\
             services: {metallb: {config: {loadBalancerAddressPool: []}}}",
            "privateLoadBalancerIP",
            "loadBalancerAddressPool",
        ),
        (
            "argocd: {repo: {oci: {customer: {}, configs: {}}}}",
            "oci.customer",
            "oci.configs",
        ),
        (
            "argocd: {selfManaged: enabled}\nservices: {argocd: {status: enabled}}",
            "services.argocd.status",
            "argocd.selfManaged",
        ),
        (
            "argocd: {repo: {https: {}, git: {}}}",
            "repo.https",
            "repo.git",
        ),
    ] {
        assert_mentions(
            &refusal("", fields),
            &["cluster \"hub\" has both", old, new],
        );
    }
}

#[test]
fn errors_point_at_the_lines_of_the_legacy_file() {
    let fields = "\
argocd:
  repo:
    https:
      customer:
        url: 1
      managed:
        path: a
services:
  kubePrometheusStack:
    storageClassName: [a]
  argocd:
    status: maybe";
    let expected = ["c.yaml:9:18", "c.yaml:10:11", "c.yaml:14:9", "c.yaml:16:17"];
    let errors = refusal("", fields);
    let mut found = places(&errors);
    found.dedup();
    assert_eq!(found, expected, "{errors}");
    assert_eq!(
        places(&refusal("", "services:\n  metalLb:\n    confg: {}")),
        ["c.yaml:7:9"]
    );
}

#[test]
fn odd_shapes_are_reported() {
    for fields in [
        "services: []",
        "services: {certManager: 1}",
        "terraform: a",
        "argocd: [a]",
        "privateLoadBalancerIP: [a]",
        "publicLoadBalancerIP: a\nservices: 1",
        "stage: a\nstage: b",
    ] {
        assert!(!places(&refusal("", fields)).is_empty(), "{fields}");
    }
    for text in [
        "clusters: [1, null]",
        "clusters: a",
        "[]",
        "a",
        "kind: PlatformSetup",
        "a: 1\n---\nb: 1",
        "a: [",
    ] {
        Sandbox::new().pipe(text, "setup migrate -").refusal(1);
    }
    Sandbox::new()
        .pipe("# nothing", "setup migrate -")
        .refusal(2);
}

#[test]
fn a_platform_setup_comes_out_unchanged() {
    let sandbox = Sandbox::new();
    let current = sandbox.pipe(legacy("", ""), "setup migrate -").output();
    let text = format!("# A comment.\n{current}").replace('\n', "\r\n");
    assert_eq!(
        sandbox
            .file("c.yaml", &text)
            .run("setup migrate c.yaml")
            .output(),
        text
    );
    sandbox.run("setup migrate c.yaml --write").output();
    assert_eq!(
        fs::read_to_string(sandbox.path().join("c.yaml")).unwrap(),
        text
    );
    assert!(!sandbox.path().join("c.yaml.bak").exists());
}

#[test]
fn write_keeps_the_original_and_earlier_backups() {
    let sandbox = Sandbox::new();
    let original = legacy("", "");
    let read = |name| fs::read_to_string(sandbox.path().join(name)).unwrap();
    sandbox
        .file("c.yaml", &original)
        .file("c.yaml.bak", "earlier");
    let printed = sandbox.run("setup migrate c.yaml").output();
    assert_eq!(read("c.yaml"), original);
    assert_eq!(sandbox.run("setup migrate c.yaml --write").output(), "");
    assert_eq!(
        ["c.yaml", "c.yaml.bak", "c.yaml.bak2"].map(read),
        [&printed, "earlier", &original]
    );

    sandbox
        .file("c.yaml", "clusters: 1")
        .run("setup migrate c.yaml --write")
        .refusal(1);
    assert_eq!(
        (read("c.yaml").as_str(), files_below(sandbox.path()).len()),
        ("clusters: 1", 3)
    );
}

#[cfg(unix)]
#[test]
fn write_keeps_a_link_and_the_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = Sandbox::new();
    let [file, link] = ["real/c.yaml", "link.yaml"].map(|path| sandbox.path().join(path));
    sandbox.file("real/c.yaml", legacy("", ""));
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();
    sandbox.run("setup migrate link.yaml --write").output();
    assert!(link.is_symlink() && fs::read_to_string(&file).unwrap().starts_with("apiVersion"));
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
#[ignore = "needs an API server and the reference data: cargo xtask e2e"]
fn reference_configs_of_kubara_migrate_to_what_the_server_accepts() {
    let mut files = files_below(&reference("formats/kubara"));
    files.retain(|path| {
        path.file_name()
            .unwrap()
            .to_string_lossy()
            .starts_with("v0")
    });
    assert_eq!(files.len(), 4);
    for file in files {
        let mut setup = Sandbox::new()
            .pipe(fs::read(file).unwrap(), "setup migrate -")
            .objects()
            .remove(0);
        setup["metadata"]["name"] = "migrated".into();
        let answer = SERVER.dry_create(&setup).accepted();
        assert_eq!(answer["spec"], setup["spec"]);
    }
}
