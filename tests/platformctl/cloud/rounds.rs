//! Each composition, round by round, with the test playing the providers.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use kindsmith_compose::{Function, Report, Simulation};
use kindsmith_tests::{Server, files_below, reference};
use kindsmith_validate::{Catalog, definition};
use platform::cloud::{function, pretend_provisioned};
use platform_schema::platform_config::PlatformConfig;
use serde_json::{Value, json};

use super::{NAMESPACE, composite, documents_in, examples, operator_secrets};

static FUNCTION: LazyLock<Function> = LazyLock::new(|| function(PlatformConfig::default().cloud));

/// The cluster once all the examples are provisioned.
fn provisioned(mut cluster: Simulation) -> Simulation {
    operator_secrets()
        .into_iter()
        .for_each(|it| cluster.observe(it));
    examples().into_iter().for_each(|it| cluster.apply(it));
    cluster.settle(pretend_provisioned).unwrap();
    cluster
}

fn shop() -> Simulation<'static> {
    provisioned(Simulation::new(&FUNCTION))
}

/// Applies `object`, and returns what became of it once `provider` has had its say.
fn settle(cluster: &mut Simulation, object: &Value, provider: impl FnMut(&mut Value)) -> Report {
    cluster.apply(object.clone());
    cluster.settle(provider).unwrap();
    cluster.report(object).unwrap().clone()
}

fn reason(report: &Report) -> &str {
    &report.condition.as_ref().unwrap().reason
}

fn keys(report: &Report) -> Vec<&str> {
    report.resources.keys().map(String::as_str).collect()
}

fn bucket_grant(spec: &str) -> Value {
    let references = "identityRef: {name: worker}, bucketRef: {name: uploads}";
    composite("BucketGrant", "reader", &format!("{references}, {spec}"))
}

#[test]
fn each_kind_becomes_ready_with_these_resources() {
    let mut cluster = shop();
    let mut by_kind = BTreeMap::<_, String>::new();
    for example in examples() {
        let kind = example["kind"].as_str().unwrap().to_owned();
        let report = cluster.report(&example).unwrap();
        assert_eq!(reason(report), format!("{kind}Ready"));
        assert_eq!(report.warnings, [""; 0]);

        let status = &cluster.get(&example).unwrap()["status"];
        assert_eq!(status["allVerified"], true);
        let mut result = json!({ "resources": report.resources, "status": status["resources"] });
        result.sort_all_objects();
        let name = example["metadata"]["name"].as_str().unwrap();
        let yaml = kindsmith_yaml::to_string(&result).unwrap();
        *by_kind.entry(kind).or_default() += &format!("# {name}\n{yaml}");
    }
    assert_eq!(by_kind.len(), 14);
    for (kind, text) in by_kind {
        insta::assert_snapshot!(kind, text);
    }
    assert_eq!(cluster.round(), Ok(false));
}

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn reference_the_providers_crds_accept_every_resource() {
    let crds = documents_in(files_below(&reference("formats/providers")));
    let definitions = crds.iter().map(|crd| definition::parse(crd).unwrap());
    let catalog = Catalog::from_iter(definitions);
    let cluster = provisioned(Simulation::new(&FUNCTION).checked_against(&catalog));

    let server = Server::connect();
    std::thread::scope(|scope| {
        for crd in &crds {
            scope.spawn(|| server.install(crd));
        }
    });
    let metadata = json!({ "name": NAMESPACE });
    server.create(&json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": metadata }));
    for example in examples() {
        for resource in cluster.report(&example).unwrap().resources.values() {
            server.dry_create(resource).accepted();
            if let Some(wrapped) = resource.pointer("/spec/forProvider/manifest") {
                server.dry_create(wrapped).accepted();
            }
        }
    }
}

#[test]
fn a_grant_waits_for_its_references() {
    let mut cluster = Simulation::new(&FUNCTION);
    let grant = bucket_grant("roles: [roles/storage.objectViewer]");
    let report = settle(&mut cluster, &grant, |_| {});
    assert_eq!(
        (reason(&report), keys(&report)),
        ("BucketGrantReferenceNotFound", vec![])
    );

    cluster.apply(composite("Identity", "worker", ""));
    cluster.apply(composite("Bucket", "uploads", ""));
    let report = settle(&mut cluster, &grant, |_| {});
    assert_eq!(
        (reason(&report), keys(&report)),
        ("BucketGrantProvisioning", vec![])
    );
    assert_eq!(
        reason(&settle(&mut cluster, &grant, pretend_provisioned)),
        "BucketGrantReady"
    );

    cluster.remove(&composite("Bucket", "uploads", ""));
    let report = settle(&mut cluster, &grant, |_| {});
    assert_eq!(reason(&report), "BucketGrantReferenceNotFound");
    assert_eq!((report.resources.len(), report.deleted.len()), (1, 0));
}

#[test]
fn removing_a_role_revokes_it_even_where_the_grant_orphans() {
    let mut cluster = shop();
    let (viewer, user) = ("roles/storage.objectViewer", "roles/storage.objectUser");
    let grant = |roles: String| bucket_grant(&format!("onDelete: Orphan, roles: [{roles}]"));
    let before = settle(
        &mut cluster,
        &grant(format!("{viewer}, {user}")),
        pretend_provisioned,
    );
    let reordered = settle(&mut cluster, &grant(format!("{user}, {viewer}")), |_| {});
    assert_eq!(before.resources, reordered.resources);

    let report = settle(&mut cluster, &grant(viewer.into()), |_| {});
    assert_eq!(keys(&report), [viewer]);
    let policies = report.deleted[0]["spec"]["managementPolicies"].to_string();
    assert!(policies.contains("Delete"), "{policies}");
}

#[test]
fn a_bucket_elsewhere_stays_unverified_and_gets_no_secret() {
    for (field, value) in [("project", "another-project"), ("id", "another-bucket")] {
        let mut cluster = Simulation::new(&FUNCTION);
        let bucket = composite("Bucket", "uploads", "");
        let report = settle(&mut cluster, &bucket, |resource| {
            pretend_provisioned(resource);
            resource["status"]["atProvider"][field] = value.into();
        });
        assert_eq!(
            (reason(&report), keys(&report)),
            ("BucketDegraded", vec!["bucket"])
        );
        assert!(report.condition.unwrap().message.contains(value));
        assert_eq!(
            cluster.get(&bucket).unwrap()["status"]["allVerified"],
            false
        );
    }
}

#[test]
fn another_project_in_the_config_moves_nothing() {
    let bucket = composite("Bucket", "uploads", "");
    let cluster = shop();
    let old = &cluster.report(&bucket).unwrap().resources["bucket"];

    let mut config = PlatformConfig::default().cloud;
    config.provider_configs.default.0 = "another-project".to_owned();
    let function = function(config);
    let mut moved = Simulation::new(&function);
    moved.observe(cluster.get(old).unwrap().clone());
    let report = settle(&mut moved, &bucket, |_| {});
    let new = &report.resources["bucket"];
    assert_eq!(new["metadata"], old["metadata"]);
    assert_eq!(new["spec"]["forProvider"]["project"], "example-apps");
    assert_eq!(reason(&report), "BucketDegraded");
}

#[test]
fn a_renamed_service_account_loses_its_binding() {
    let renamed = composite("Identity", "worker", "serviceAccountName: other");
    let report = settle(&mut shop(), &renamed, pretend_provisioned);
    let deleted: Vec<_> = report.deleted.iter().map(|it| &it["kind"]).collect();
    assert_eq!(deleted, ["ServiceAccountIAMMember", "ServiceAccount"]);
    assert_eq!(reason(&report), "IdentityReady");
}

#[test]
fn a_database_tells_its_own_state() {
    let failed = "Cluster is unrecoverable and needs manual intervention";
    for (kind, name, found, expected) in [
        (
            "PostgreSQL",
            "ledger",
            json!({ "manifest": { "status": { "phase": failed } } }),
            "PostgreSQLDegraded",
        ),
        (
            "PostgreSQL",
            "ledger",
            json!({ "manifest": { "status": { "phase": "Setting up primary" } } }),
            "PostgreSQLProvisioning",
        ),
        (
            "Redis",
            "cache",
            json!({ "state": "failed" }),
            "RedisReleaseFailed",
        ),
        (
            "Redis",
            "cache",
            json!({ "state": "pending-install" }),
            "RedisProvisioning",
        ),
    ] {
        let mut cluster = Simulation::new(&FUNCTION);
        operator_secrets()
            .into_iter()
            .for_each(|it| cluster.observe(it));
        let report = settle(&mut cluster, &composite(kind, name, ""), |resource| {
            pretend_provisioned(resource);
            resource["status"]["atProvider"] = found.clone();
        });
        assert_eq!(reason(&report), expected);
    }
}

#[test]
fn an_orphaned_database_is_behind_an_object_that_may_not_delete_it() {
    for (on_delete, may_delete) in [("Orphan", false), ("Delete", true)] {
        let database = composite("PostgreSQL", "ledger", &format!("onDelete: {on_delete}"));
        let report = settle(&mut Simulation::new(&FUNCTION), &database, |_| {});
        let object = &report.resources["cluster"];
        assert_eq!(object["kind"], "Object");
        assert_eq!(
            object["spec"]["managementPolicies"] == json!(["*"]),
            may_delete
        );
    }
}

#[test]
fn sql_grants_follow_the_user_and_a_moved_grant_leaves_its_user() {
    let mut cluster = shop();
    let grant = |instance: &str| {
        let rest = "database: ledger, identityRef: {name: worker}, roles: [reader]";
        composite(
            "DatabaseGrant",
            "reader",
            &format!("instance: '{instance}', {rest}"),
        )
    };
    assert_eq!(keys(&settle(&mut cluster, &grant("a"), |_| {})), ["user/a"]);
    assert_eq!(
        settle(&mut cluster, &grant("a"), pretend_provisioned)
            .resources
            .len(),
        4
    );

    let respelt = settle(&mut cluster, &grant("example-apps:eu:a"), |_| {});
    assert_eq!((respelt.resources.len(), respelt.deleted.len()), (4, 0));

    let report = settle(
        &mut cluster,
        &grant("example-shared:b"),
        pretend_provisioned,
    );
    let user = &report.resources["user/example-shared:b"]["spec"];
    assert_eq!(user["providerConfigRef"]["name"], "shared");
    let old = report
        .deleted
        .iter()
        .find(|it| it["kind"] == "User")
        .unwrap();
    assert_eq!(
        old["spec"]["managementPolicies"],
        json!(["Observe", "Create", "Update"])
    );
}
