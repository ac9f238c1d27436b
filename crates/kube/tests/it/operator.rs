//! A controller, its status and a storage migration, against a real API server.

use std::pin::pin;
use std::sync::Arc;

use futures_util::StreamExt;
use kindsmith::{Conditions, Object, Registry, Resource, Schema};
use kindsmith_kube::kube::runtime::controller::Action;
use kindsmith_kube::kube::runtime::finalizer::{self, finalizer};
use kindsmith_kube::kube::runtime::{Controller, watcher};
use kindsmith_kube::kube::{self, Api};
use kindsmith_kube::{
    Client, Error, Event, KubeObject, MigrationError, Readiness, StatusWriter, Stored,
    migrate_storage,
};
use kindsmith_tests::Server;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Debug, Serialize, Deserialize, Schema, Resource)]
#[resource(
    group = "kube.example.com",
    version = "v2",
    kind = "Fleet",
    plural = "fleets"
)]
#[resource(status = FleetStatus)]
struct Fleet {
    replicas: u8,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
struct FleetStatus {
    #[serde(default)]
    conditions: Conditions,
    observed_generation: Option<i64>,
    replicas: Option<u8>,
}

/// The tests share one CRD, which each installs anew.
static TURN: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());

/// The CRD, with `/scale` and with replicas that the Rust type cannot hold.
fn crd() -> Value {
    let mut crd = Server::crds(&Registry::new().resource::<Fleet>()).remove(0);
    let version = &mut crd["spec"]["versions"][0];
    version["schema"]["openAPIV3Schema"]["properties"]["spec"]["properties"]["replicas"] =
        json!({ "type": "integer" });
    version["subresources"]["scale"] =
        json!({ "specReplicasPath": ".spec.replicas", "statusReplicasPath": ".status.replicas" });
    crd
}

fn connect(server: &Server) -> kube::Client {
    kindsmith_kube::install_crypto_provider();
    let config = kube::Config::new(server.url().parse().unwrap());
    config.try_into().unwrap()
}

fn fleet(name: &str, replicas: i32) -> Value {
    json!({
        "apiVersion": Fleet::api_version(),
        "kind": "Fleet",
        "metadata": { "name": name, "namespace": "default" },
        "spec": { "replicas": replicas },
    })
}

#[track_caller]
fn mismatched<T: std::fmt::Debug>(result: Result<T, Error>) -> String {
    match result {
        Err(Error::Mismatch { name, .. }) => name,
        other => panic!("no mismatch: {other:?}"),
    }
}

#[tokio::test]
#[ignore = "needs an API server: cargo xtask e2e"]
async fn a_client_changes_objects_and_one_that_does_not_fit_hides_no_other() {
    let _turn = TURN.lock().await;
    let server = Server::connect();
    server.install(&crd());
    let client = Client::<Fleet>::namespaced(connect(&server), "default");
    server.create(&fleet("bad", 999)).accepted();
    let mut good = client
        .create(&Object::new("good", Fleet { replicas: 1 }))
        .await
        .unwrap();

    let [bad, listed] = client.list_each("").await.unwrap().try_into().unwrap();
    assert_eq!(mismatched(bad), "bad");
    assert_eq!(listed.unwrap().name(), "good");
    assert_eq!(mismatched(client.list("").await), "bad");
    let mut events = pin!(client.watch(""));
    assert_eq!(mismatched(events.next().await.unwrap()), "bad");
    assert!(matches!(events.next().await, Some(Ok(Event::Listed(all))) if all.len() == 1));

    good.spec.replicas = 2;
    assert_eq!(client.replace(&good).await.unwrap().spec.replicas, 2);
    assert!(
        client.replace(&good).await.is_err(),
        "it was read before a change"
    );
    client.scale("good", 3).await.unwrap();
    assert_eq!(client.get("good").await.unwrap().unwrap().spec.replicas, 3);
    let repair = json!({ "spec": { "replicas": 9 } });
    assert_eq!(client.patch("bad", &repair).await.unwrap().spec.replicas, 9);
    for _ in 0..2 {
        client.delete("good").await.unwrap();
    }
    assert!(client.get("good").await.unwrap().is_none());
}

#[tokio::test]
#[ignore = "needs an API server: cargo xtask e2e"]
async fn a_status_is_written_only_when_it_changes() {
    let _turn = TURN.lock().await;
    let server = Server::connect();
    server.install(&crd());
    server.create(&fleet("a", 1)).accepted();
    let fleets = Api::<KubeObject<Fleet>>::namespaced(connect(&server), "default");
    let writer = StatusWriter::new(connect(&server), "test");

    let mut writes = Vec::new();
    for (result, replicas) in [(Ok(()), 1), (Ok(()), 1), (Ok(()), 2), (Err("no room"), 2)] {
        let fleet = fleets.get("a").await.unwrap();
        let update = |status: &mut FleetStatus| status.replicas = Some(replicas);
        let written = writer.report_with(&fleet, Readiness::of(&result), update);
        writes.push(written.await.unwrap());
    }
    assert_eq!(writes, [true, false, true, true]);

    let fleet = fleets.get("a").await.unwrap();
    let status = fleet.status.as_ref().unwrap();
    let ready = status.conditions.get("Ready").unwrap();
    assert_eq!(
        [&ready.reason, &ready.message],
        ["ReconcileFailed", "no room"]
    );
    assert_eq!(
        [status.observed_generation, ready.observed_generation],
        [Some(1); 2]
    );

    fleets.delete("a", &Default::default()).await.unwrap();
    assert!(
        !writer
            .report(&fleet, Readiness::ready("Gone"))
            .await
            .unwrap()
    );
}

async fn reconcile(stored: Arc<Stored<Fleet>>, client: Arc<kube::Client>) -> Result<Action, Error> {
    let client = kube::Client::clone(&client);
    let writer = StatusWriter::new(client.clone(), "test");
    let fleet = match &stored.0 {
        Ok(fleet) => Arc::new(fleet.clone()),
        Err(unreadable) => {
            let readiness = Readiness::not_ready("Unreadable", unreadable);
            writer
                .report_unreadable::<Fleet>(unreadable, readiness)
                .await?;
            return Ok(Action::await_change());
        }
    };
    let fleets = Api::namespaced(client, "default");
    let action = finalizer(&fleets, "example.com/cleanup", fleet, |event| async {
        if let finalizer::Event::Apply(fleet) = event {
            writer.report(&fleet, Readiness::ready("Sailing")).await?;
        }
        Ok::<_, Error>(Action::await_change())
    });
    // A patch of the finalizers that loses a race is followed by another event.
    Ok(action.await.unwrap_or(Action::await_change()))
}

#[tokio::test]
#[ignore = "needs an API server: cargo xtask e2e"]
async fn a_controller_with_a_finalizer_goes_on_beside_an_unreadable_object() {
    let _turn = TURN.lock().await;
    let server = Server::connect();
    server.install(&crd());
    let [bad, good] = [fleet("bad", 999), fleet("good", 1)]
        .map(|fleet| server.path(&server.create(&fleet).accepted()));

    let client = connect(&server);
    let fleets = Api::<Stored<Fleet>>::all(client.clone());
    let results = Controller::new(fleets, watcher::Config::default()).run(
        reconcile,
        |_, error, _| panic!("{error}"),
        Arc::new(client),
    );
    let controller = tokio::spawn(results.for_each(|_| async {}));

    let observe = move || {
        let reason = |path| server.get(path).body["status"]["conditions"][0]["reason"].clone();
        Server::wait_until("both have a status", || {
            reason(&bad) == "Unreadable" && reason(&good) == "Sailing"
        });
        let deleting = server.send("DELETE", &good, &json!({})).accepted();
        assert_eq!(
            deleting["metadata"]["finalizers"],
            json!(["example.com/cleanup"])
        );
        Server::wait_until("it is finalized", || server.get(&good).status == 404);
    };
    tokio::task::spawn_blocking(observe).await.unwrap();
    controller.abort();
}

#[tokio::test]
#[ignore = "needs an API server: cargo xtask e2e"]
async fn a_migration_rewrites_every_page_so_that_the_old_version_can_be_removed() {
    const COUNT: usize = 501;

    let _turn = TURN.lock().await;
    let server = Server::connect();
    let mut crd = crd();
    let new = crd["spec"]["versions"][0].take();
    let version = |name: &str, storage: bool| {
        let mut version = new.clone();
        version["name"] = name.into();
        version["storage"] = storage.into();
        version
    };
    crd["spec"]["versions"] = json!([version("v1", true), version("v2", false)]);
    server.install(&crd);
    let set_versions = |versions: Value| {
        let patch = json!({ "spec": { "versions": versions } }).to_string();
        server.request(
            "PATCH",
            &server.path(&crd),
            "application/merge-patch+json",
            patch,
        )
    };
    for index in 0..COUNT {
        // Most of them do not fit the Rust type.
        server
            .create(&fleet(&format!("f{index:03}"), index as i32))
            .accepted();
    }
    let last_path = server.path(&fleet("f500", 0));
    let last = server.get(&last_path).accepted();

    let early = migrate_storage::<Fleet>(connect(&server)).await;
    assert!(matches!(
        early,
        Err(MigrationError::NotStorageVersion { .. })
    ));
    set_versions(json!([version("v1", false), version("v2", true)])).accepted();
    assert_eq!(set_versions(json!([version("v2", true)])).status, 422);

    let migration = migrate_storage::<Fleet>(connect(&server)).await.unwrap();
    assert_eq!(migration.objects, COUNT);
    assert_eq!(migration.removed_versions, ["v1"]);
    let again = migrate_storage::<Fleet>(connect(&server)).await.unwrap();
    assert_eq!(again.objects, 0);

    let rewritten = server.get(&last_path).accepted();
    let resource_version = |object: &Value| object["metadata"]["resourceVersion"].clone();
    assert_ne!(resource_version(&rewritten), resource_version(&last));
    assert_eq!(rewritten["spec"], last["spec"]);
    set_versions(json!([version("v2", true)])).accepted();
    let client = Client::<Fleet>::all(connect(&server));
    assert_eq!(client.list_each("").await.unwrap().len(), COUNT);
}
