//! What `kindsmith-compose` does for every composition.

use kindsmith::{Resource, Schema};
use kindsmith_compose::{
    Composed, Desired, Error, Function, Inputs, Observed, Outcome, Simulation, Stop,
};
use kindsmith_tests::yaml;
use kindsmith_validate::Catalog;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// Holds messages.
#[derive(Serialize, Deserialize, Schema, Resource)]
#[resource(
    group = "example.com",
    version = "v1",
    kind = "Queue",
    plural = "queues"
)]
#[resource(xrd(function = "function-queues"), status = QueueStatus)]
#[resource(condition("QueueReady", reasons = Reason, ready = Reason::Available))]
#[resource(outputs = [("url", "Its address.")])]
struct QueueSpec {
    /// What the composition is to do.
    mode: String,
    region: Option<String>,
    #[schema(default = Deletion::Delete)]
    #[contract(deletion)]
    deletion: Deletion,
    #[contract(secret_name = "<name>-conn")]
    secret: Option<String>,
}

#[derive(Serialize, Deserialize, Schema)]
enum Deletion {
    Delete,
    Orphan,
}

#[derive(Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
struct QueueStatus {
    observed_generation: Option<i64>,
}

#[derive(Serialize, Schema)]
enum Reason {
    Available,
    Waiting,
}

fn queue(inputs: &mut Inputs<QueueSpec>) -> Outcome<QueueSpec, Reason> {
    let spec = inputs.spec();
    let queue = Composed::managed(
        "sqs.example.com/v1",
        "Queue",
        json!({ "region": spec.region }),
    )
    .external_name(format!("in-{}", spec.region.as_deref().unwrap_or("eu")))
    .fixed("/spec/forProvider/region");
    let mut desired = Desired::new(Reason::Available);
    match spec.mode.as_str() {
        "add" => desired.add("queue", queue).outputs([("url", "sqs://a")]),
        "trust" => desired.add("queue", queue.ready(true)),
        "misspell" => desired.add("queue", queue).outputs([("uri", "sqs://a")]),
        "retire" => desired.retire("queue"),
        "destroy" => desired.destroy("queue"),
        "wait" => return Err(Stop::wait(Reason::Waiting, "for a key")),
        "fail" => return Err(Error::new("it broke").into()),
        _ => &mut desired,
    };
    Ok(desired)
}

fn orders(spec: &str) -> Value {
    let head = "apiVersion: example.com/v1\nkind: Queue\nmetadata: {name: orders, namespace: a}";
    yaml(&format!("{head}\nspec: {{deletion: Orphan, {spec}}}"))
}

/// Composes a queue in `eu`, and then changes its spec to `next`.
fn after<'a>(function: &'a Function, next: &str) -> (Simulation<'a>, Result<(), Error>) {
    let mut cluster = Simulation::new(function);
    cluster.apply(orders("mode: add, region: eu"));
    cluster.settle(|_| {}).unwrap();
    cluster.apply(orders(next));
    let settled = cluster.settle(|_| {});
    (cluster, settled)
}

#[test]
fn nothing_is_deleted_by_omission_or_by_an_error() {
    let function = Function::new().compose(queue);
    for (mode, warnings, error) in [
        ("omit", 1, None),
        ("wait", 0, None),
        ("fail", 0, Some("it broke")),
        ("misspell", 0, Some("declares the outputs [\"url\"]")),
    ] {
        let (cluster, settled) = after(&function, &format!("mode: {mode}"));
        let report = cluster.report(&orders("")).unwrap();
        assert_eq!(
            (report.resources.len(), report.deleted.len()),
            (2, 0),
            "{mode}"
        );
        assert_eq!(report.warnings.len(), warnings, "{mode}");
        let said = settled.err().map(|error| error.to_string());
        assert_eq!(said.is_some(), error.is_some(), "{mode}");
        assert!(said.unwrap_or_default().contains(error.unwrap_or_default()));
    }
}

#[test]
fn a_retired_resource_follows_the_deletion_field_and_a_destroyed_one_does_not() {
    let function = Function::new().compose(queue);
    for (mode, policies) in [
        (
            "retire",
            json!(["Observe", "Create", "Update", "LateInitialize"]),
        ),
        ("destroy", json!(["*"])),
    ] {
        let (cluster, _) = after(&function, &format!("mode: {mode}"));
        let [deleted] = &cluster.report(&orders("")).unwrap().deleted[..] else {
            panic!("{mode} should delete one resource");
        };
        assert_eq!(deleted["spec"]["managementPolicies"], policies);
    }
}

#[test]
fn what_would_replace_a_resource_is_rendered_back() {
    let function = Function::new().compose(queue);
    let (mut cluster, _) = after(&function, "mode: add, region: us");
    let report = cluster.report(&orders("")).unwrap();
    let queue = &report.resources["queue"];
    assert_eq!(queue["spec"]["forProvider"]["region"], "eu");
    assert_eq!(
        queue["metadata"]["annotations"]["crossplane.io/external-name"],
        "in-eu"
    );
    assert_eq!(report.warnings.len(), 2);
    assert_eq!(cluster.round(), Ok(false));
}

#[test]
fn the_condition_is_set_and_the_generation_stamped() {
    let function = Function::new().compose(queue);
    let (cluster, _) = after(&function, "mode: wait");
    let status = &cluster.get(&orders("")).unwrap()["status"];
    assert_eq!(status["observedGeneration"], 2);
    let own = "{type: QueueReady, status: 'False', reason: Waiting, message: for a key}";
    assert_eq!(status["conditions"][2], yaml(own));
}

#[test]
fn a_composition_can_say_that_a_resource_is_ready() {
    let function = Function::new().compose(queue);
    for (mode, is_ready) in [("add", false), ("trust", true)] {
        let mut cluster = Simulation::new(&function);
        cluster.apply(orders(&format!("mode: {mode}")));
        cluster.settle(|_| {}).unwrap();
        let queue = Observed::new(cluster.get(&orders("")).unwrap());
        assert_eq!(queue.is_ready(), is_ready, "{mode}");
    }
}

#[test]
fn a_renamed_secret_takes_the_place_of_the_old_one() {
    let function = Function::new().compose(queue);
    let (cluster, _) = after(&function, "mode: add, region: eu, secret: mine");
    let report = cluster.report(&orders("")).unwrap();
    assert_eq!(report.deleted[0]["metadata"]["name"], "orders-conn");
    let secret = &report.resources["connection-secret/mine"];
    assert_eq!(secret["data"], json!({ "url": "c3FzOi8vYQ==" }));
}

#[test]
fn a_reason_that_is_not_declared_is_an_error() {
    let function = Function::new().compose(|_: &mut Inputs<QueueSpec>| Ok(Desired::new("Fine")));
    let mut cluster = Simulation::new(&function);
    cluster.apply(orders("mode: add"));
    let error = cluster.round().unwrap_err().to_string();
    assert!(error.contains("is not among the reasons"), "{error}");
}

#[test]
fn a_resource_without_a_crd_fails_a_checked_simulation() {
    let (function, catalog) = (Function::new().compose(queue), Catalog::default());
    let mut cluster = Simulation::new(&function).checked_against(&catalog);
    cluster.apply(orders("mode: add"));
    let error = cluster.round().unwrap_err().to_string();
    assert!(error.contains("no CRD is known"), "{error}");
}
