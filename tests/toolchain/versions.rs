//! Versions that disagree with their hub, and conversions that lose something.

use kindsmith::convert::{Spoke, to_version};
use kindsmith::diagnostic::Code;
use kindsmith::operator::Admission;
use kindsmith::{Registry, Resource, Schema};
use serde::{Deserialize, Serialize};
use serde_json::json;

/// A pool.
#[derive(Serialize, Deserialize, Schema, Resource)]
#[resource(
    group = "example.com",
    version = "v2",
    kind = "Pool",
    plural = "pools",
    storage
)]
#[resource(conversion_webhook(service = "pools", namespace = "system"))]
struct Pool {
    /// How many machines it has.
    #[schema(range = 1..=10)]
    size: u8,
    /// Where they are.
    #[schema(immutable, length = 1..=20)]
    zone: String,
}

/// A pool.
#[derive(Serialize, Deserialize, Schema, Resource)]
#[resource(
    group = "example.com",
    version = "v1",
    kind = "Pool",
    plural = "pools",
    spoke
)]
struct OldPool {
    /// How many machines it has.
    #[schema(range = 1..=50)]
    count: u8,
    /// Where they are.
    #[schema(length = 1..=8)]
    zone: String,
    /// The hub has no place for this.
    note: Option<bool>,
}

impl Spoke for OldPool {
    type Hub = Pool;

    fn to_hub(&self) -> Pool {
        Pool {
            size: self.count,
            zone: self.zone.clone(),
        }
    }

    fn from_hub(hub: &Pool) -> Self {
        Self {
            count: hub.size,
            zone: hub.zone.clone(),
            note: None,
        }
    }
}

fn registry() -> Registry {
    Registry::new().resource::<Pool>().resource::<OldPool>()
}

fn codes(registry: &Registry) -> Vec<Code> {
    let generated = kindsmith_generate::generate(registry);
    assert!(generated.files().is_some());
    let mut codes: Vec<_> = generated.diagnostics().map(|found| found.code).collect();
    codes.sort();
    codes
}

#[test]
fn each_disagreement_is_one_warning_with_a_witness() {
    let generated = kindsmith_generate::generate(&registry());
    let warnings = generated.diagnostics().map(|found| {
        assert_eq!(&*found.location.as_ref().unwrap().file, file!());
        format!(
            "{}: {}\n{}",
            found.code,
            found.message,
            found.hint.as_ref().unwrap()
        )
    });
    insta::assert_snapshot!(Vec::from_iter(warnings).join("\n\n"));
}

#[test]
fn a_webhook_that_holds_writes_to_the_hub_leaves_only_what_cannot_be_shown() {
    let held = Admission::new("pools", "system").holds_to_hub::<OldPool>();
    assert_eq!(
        codes(&registry().admission(held)),
        [Code::NotShownInVersion]
    );
}

#[test]
fn without_a_conversion_the_stored_version_is_the_judge() {
    /// A tag.
    #[derive(Serialize, Deserialize, Schema, Resource)]
    #[resource(group = "example.com", version = "v2", kind = "Tag", plural = "tags")]
    #[resource(storage, no_conversion)]
    struct Tag {
        /// Its text.
        #[schema(length = ..=10)]
        text: String,
    }

    /// A tag.
    #[derive(Serialize, Deserialize, Schema, Resource)]
    #[resource(group = "example.com", version = "v1", kind = "Tag", plural = "tags")]
    struct OldTag {
        /// Its text.
        #[schema(length = ..=20)]
        text: String,
        /// It is dropped, as `no_conversion` allows.
        bold: Option<bool>,
    }

    let registry = Registry::new().resource::<Tag>().resource::<OldTag>();
    assert_eq!(codes(&registry), [Code::ConvertsToInvalid]);
}

#[test]
fn our_own_versions_agree() {
    assert_eq!(codes(&platform_schema::registry()), []);
}

#[test]
#[should_panic = "spec.note: expected"]
fn a_round_trip_finds_the_field_that_the_hub_cannot_hold() {
    kindsmith_test::assert_round_trips(&registry(), 1);
}

#[test]
fn a_retired_version_without_a_conversion_is_not_taken_for_the_hub() {
    #[derive(Serialize, Deserialize, Schema, Resource)]
    #[resource(
        group = "example.com",
        version = "v1alpha1",
        kind = "Pool",
        plural = "pools"
    )]
    #[resource(served = false)]
    struct RetiredPool {}

    let api = registry().resource::<RetiredPool>().build();
    let old = json!({
        "apiVersion": "example.com/v1",
        "kind": "Pool",
        "spec": { "count": 1, "zone": "a" },
    });
    let error = to_version(&api.kinds[0], old, "v1alpha1").unwrap_err();
    assert!(
        error
            .to_string()
            .contains("no conversion from v1 to v1alpha1")
    );
}

#[test]
fn an_example_that_is_no_object_is_refused() {
    #[derive(Serialize, Deserialize, Schema, Resource)]
    #[resource(
        group = "example.com",
        version = "v2",
        kind = "Thing",
        plural = "things"
    )]
    #[resource(no_conversion, example = "mistakes/scalar.yaml")]
    struct NewThing {
        size: Option<u16>,
    }

    let registry = crate::thing!(#[resource(storage)] struct { size: Option<u8> });
    let generated = kindsmith_generate::generate(&registry.resource::<NewThing>());
    assert!(generated.files().is_none() && generated.report().contains("scalar.yaml"));
}
