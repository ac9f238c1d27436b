//! The typed client, on Widget.

use std::pin::pin;

use futures_util::StreamExt;
use kindsmith::{ConditionStatus, ObjectMeta};
use kindsmith_kube::{Client, Error, Event, condition, kube};
use kindsmith_tests::Server;
use platform_schema::widget::{Widget, WidgetSpec, WidgetStatus};

fn client() -> Client<WidgetSpec> {
    let config = kube::Config::new(Server::with_platform().url().parse().unwrap());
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
    status.conditions.set(condition(
        &applied.metadata,
        "Ready",
        true,
        "Showing",
        &"long ".repeat(9000),
    ));
    (applied.spec.replicas, applied.status) = (9, Some(status.clone()));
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
    assert!(matches!(next().await, Event::Applied(it) if it.spec.replicas == 3));

    let server = Server::with_platform();
    server
        .send(
            "DELETE",
            &server.path(&serde_json::json!(first)),
            &serde_json::json!({}),
        )
        .accepted();
    assert!(matches!(next().await, Event::Deleted(it) if it.name() == "watched"));
}

#[test]
fn a_condition_is_for_the_generation_that_was_seen() {
    let mut metadata = ObjectMeta::default();
    metadata.generation = Some(7);
    let ready = condition(&metadata, "Ready", false, "Waiting", "");
    assert_eq!(
        (ready.status, ready.observed_generation),
        (ConditionStatus::False, Some(7))
    );
}
