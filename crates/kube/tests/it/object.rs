//! `KubeObject` and `Stored`, as kube sees them.

use kindsmith::{Object, Resource, Schema};
use kindsmith_kube::kube::api::{ObjectList, WatchEvent};
use kindsmith_kube::kube::core::{ClusterResourceScope, NamespaceResourceScope};
use kindsmith_kube::kube::{self, CustomResourceExt, Resource as _, ResourceExt};
use kindsmith_kube::{KubeObject, Stored};
use kindsmith_tests::zoo::WidgetSpec;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

type Widget = KubeObject<WidgetSpec>;

#[derive(Serialize, Deserialize, Schema, Resource)]
#[resource(group = "example.com", version = "v1", kind = "Zone", plural = "zones")]
#[resource(cluster, short_names = ["zn"])]
struct ZoneSpec {
    region: String,
}

fn manifest(name: &str, spec: Value) -> Value {
    json!({
        "apiVersion": WidgetSpec::api_version(),
        "kind": "Widget",
        "metadata": {
            "name": name,
            "namespace": "shop",
            "uid": "u-1",
            "finalizers": ["example.com/cleanup"],
            "creationTimestamp": "2026-01-02T03:04:05Z",
        },
        "spec": spec,
    })
}

#[test]
fn it_is_read_and_written_as_an_object_and_converts_both_ways() {
    let widget: Widget = serde_json::from_value(manifest("a", json!({ "message": "hi" }))).unwrap();
    assert_eq!(widget.finalizers(), ["example.com/cleanup"]);
    let defaulted = manifest("a", json!({ "message": "hi", "replicas": 1 }));
    assert_eq!(json!(widget), defaulted);

    let mut object = Object::from(widget.clone());
    assert_eq!(json!(object), defaulted);
    let other = &mut object.metadata.other;
    other.insert("ownerReferences".to_owned(), json!("malformed"));
    assert_eq!(Widget::from(object), widget);

    let owner = widget.controller_owner_ref(&()).unwrap();
    assert_eq!(owner.api_version, WidgetSpec::api_version());
    assert_eq!([owner.kind, owner.name, owner.uid], ["Widget", "a", "u-1"]);
}

#[test]
fn the_scope_and_the_crd_follow_the_declaration() {
    fn url<K: kube::Resource<DynamicType = (), Scope = Scope>, Scope>() -> String {
        K::url_path(&(), None)
    }
    type Zone = KubeObject<ZoneSpec>;
    assert!(url::<Widget, NamespaceResourceScope>().ends_with("/widgets"));
    assert_eq!(
        url::<Zone, ClusterResourceScope>(),
        "/apis/example.com/v1/zones"
    );

    assert_eq!(Zone::crd_name(), "zones.example.com");
    assert_eq!(Zone::shortnames(), ["zn"]);
    assert!(Widget::shortnames().is_empty());
    assert_eq!(Zone::crd().spec.scope, "Cluster");
    assert!(
        json!(Widget::crd())
            .to_string()
            .contains("At most ten replicas")
    );
}

#[test]
fn one_unreadable_object_fails_neither_a_list_nor_a_watch() {
    let nested = (0..200).fold(json!(1), |inner, _| json!({ "a": inner }));
    let mut deep = manifest("deep", json!({ "message": "hi", "extra": nested }));
    deep["metadata"]["managedFields"] = json!([{ "fieldsV1": nested }]);
    let items = [
        manifest("good", json!({ "message": "hi" })),
        manifest("odd", json!({ "message": 7 })),
        deep.clone(),
    ];
    let list = json!({ "apiVersion": "v1", "kind": "List", "metadata": {}, "items": items });
    let list: ObjectList<Stored<WidgetSpec>> = serde_json::from_str(&list.to_string()).unwrap();
    let [good, odd, too_deep] = list.items.try_into().unwrap();
    assert_eq!(good.0.unwrap().spec.message, "hi");
    assert_eq!(too_deep.name_any(), "deep");
    assert!(too_deep.0.is_err());
    let message = odd.0.unwrap_err().to_string();
    assert!(message.starts_with(r#"the object "odd" in the namespace "shop" does not fit"#));
    assert!(message.contains("spec.message"), "{message}");

    let event = format!(r#"{{"type": "ADDED", "object": {deep}}}"#);
    let event: WatchEvent<Stored<WidgetSpec>> = serde_json::from_str(&event).unwrap();
    assert!(matches!(event, WatchEvent::Added(Stored(Err(_)))));
}
