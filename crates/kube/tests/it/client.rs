//! The typed client, on Widget.

use std::pin::pin;
use std::sync::LazyLock;

use futures_util::StreamExt;
use kindsmith::{ConditionStatus, Object, ObjectMeta, Registry};
use kindsmith_kube::{Client, Error, Event, Observation, kube};
use kindsmith_tests::Server;
use kindsmith_tests::zoo::{WidgetSpec, WidgetStatus};
use serde_json::json;

type Widget = Object<WidgetSpec>;

static SERVER: LazyLock<Server> =
    LazyLock::new(|| Server::with_kinds(&Registry::new().resource::<WidgetSpec>()));

fn client() -> Client<WidgetSpec> {
    kindsmith_kube::install_crypto_provider();
    let config = kube::Config::new(SERVER.url().parse().unwrap());
    Client::namespaced(config.try_into().unwrap(), "default")
}

fn widget(name: &str, replicas: i32) -> Widget {
    let mut widget = Widget::new(
        name,
        WidgetSpec {
            message: "hello".into(),
            replicas,
        },
    );
    widget.metadata.labels.insert("test".into(), name.into());
    widget
}

fn refusal(result: Result<Widget, Error>) -> (u16, String) {
    match result {
        Err(Error::Request(kube::Error::Api(status))) => (status.code, status.message),
        other => panic!("not refused: {other:?}"),
    }
}

#[tokio::test]
#[ignore = "needs an API server: cargo xtask e2e"]
async fn a_widget_is_created_read_applied_and_given_a_status() {
    let client = client();
    assert_eq!(client.get("typed").await.unwrap(), None);
    let mut stored = client.create(&widget("typed", 1)).await.unwrap();
    assert_eq!(client.get("typed").await.unwrap().as_ref(), Some(&stored));
    assert_eq!(client.list("test=typed").await.unwrap(), [stored.clone()]);
    assert_eq!(refusal(client.create(&widget("typed", 1)).await).0, 409);

    stored.spec.replicas = 2;
    let mut applied = client.apply(&stored, "test").await.unwrap();
    assert_eq!(
        (applied.spec.replicas, applied.metadata.generation),
        (2, Some(2))
    );
    assert_eq!(
        refusal(client.apply(&stored, "test").await).0,
        409,
        "it was read before a change"
    );
    assert!(
        refusal(client.apply(&widget("typed", 11), "test").await)
            .1
            .contains("At most ten replicas")
    );

    let mut status = WidgetStatus {
        ready_replicas: 2,
        ..WidgetStatus::default()
    };
    let ready = Observation {
        type_: "Ready",
        status: ConditionStatus::True,
        reason: "Showing",
        message: &"long ".repeat(9000),
    };
    status.conditions.set(ready.to_condition(&applied.metadata));
    applied.spec.replicas = 9;
    applied.status = Some(status.clone());
    let reported = client.apply_status(&applied, "test").await.unwrap();
    assert_eq!((reported.spec.replicas, reported.status), (2, Some(status)));
}

#[tokio::test]
#[ignore = "needs an API server: cargo xtask e2e"]
async fn a_watch_lists_and_then_follows() {
    let client = client();
    let first = client.create(&widget("watched", 1)).await.unwrap();
    let mut events = pin!(client.watch("test=watched"));
    let mut next = async || events.next().await.unwrap().unwrap();
    assert!(matches!(next().await, Event::Listed(all) if all == [first.clone()]));

    client.apply(&widget("watched", 3), "test").await.unwrap();
    assert!(matches!(next().await, Event::Applied(widget) if widget.spec.replicas == 3));

    let path = SERVER.path(&json!(first));
    SERVER.send("DELETE", &path, &json!({})).accepted();
    assert!(matches!(next().await, Event::Deleted(widget) if widget.name() == "watched"));
}

#[test]
#[expect(deprecated, reason = "the released form must keep working")]
fn a_condition_is_for_the_generation_that_was_seen() {
    let mut metadata = ObjectMeta::default();
    metadata.generation = Some(7);
    let ready = kindsmith_kube::condition(&metadata, "Ready", false, "Waiting", "");
    assert_eq!(
        (ready.status, ready.observed_generation),
        (ConditionStatus::False, Some(7))
    );
}
