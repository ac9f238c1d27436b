//! The derive's two promises: a constraint takes effect or is reported, and whatever a schema
//! accepts, its Rust type reads.

use std::collections::{BTreeMap, BTreeSet};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::num::NonZero;
use std::path::PathBuf;

use k8s_openapi::api::core::v1::{PersistentVolumeClaim, Secret, ServiceSpec};
use k8s_openapi::apimachinery::pkg::apis::meta::v1 as meta;
use k8s_openapi::apimachinery::pkg::runtime::RawExtension;
use kindsmith::diagnostic::Code;
use kindsmith::{
    Conditions, Duration, IntOrString, ObjectMeta, Quantity, Registry, Schema, Time, schema_of,
};
use kindsmith_tests::{yaml, zoo};
use kindsmith_validate::{ValueValidator, edge_values};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::json;

use crate::core_types::Herd;
use crate::{file, round_trip, thing};

const SEED: u64 = 20_240_501;

#[track_caller]
fn assert_reads_its_edges<T: Schema + DeserializeOwned>(draws: usize) {
    let values = edge_values(&schema_of::<T>().unwrap(), SEED, draws);
    assert!(values.len() >= (draws / 2).max(2), "only {values:?}");
    for value in values {
        if let Err(error) = serde_json::from_value::<T>(value.clone()) {
            panic!("{error}: {value}");
        }
    }
}

macro_rules! assert_scalars_read_their_edges {
    ($($scalar:ty),*) => {$(assert_reads_its_edges::<$scalar>(0);)*};
}

#[test]
fn standard_types_read_their_edges() {
    assert_scalars_read_their_edges!(i8, i16, i32, i64, i128, isize, f32, f64);
    assert_scalars_read_their_edges!(u8, u16, u32, u64, u128, usize, NonZero<i8>, NonZero<u32>);
    assert_scalars_read_their_edges!(bool, char, String, PathBuf, IpAddr, Ipv4Addr, Ipv6Addr);
    assert_reads_its_edges::<BTreeMap<char, [Option<u8>; 2]>>(100);
    assert_reads_its_edges::<BTreeSet<i16>>(100);
}

#[test]
fn well_known_types_read_their_edges() {
    assert_scalars_read_their_edges!(Quantity, IntOrString, Duration, Time);
    assert_reads_its_edges::<Conditions>(100);
    assert_reads_its_edges::<ObjectMeta>(100);
}

#[test]
fn kubernetes_own_types_read_their_edges() {
    #[derive(Deserialize, Schema)]
    #[expect(dead_code, reason = "it is only read")]
    struct Others {
        claim: PersistentVolumeClaim,
        secret: Secret,
        service: ServiceSpec,
        conditions: Vec<meta::Condition>,
        moment: meta::MicroTime,
        raw: RawExtension,
    }
    assert_reads_its_edges::<Herd>(200);
    assert_reads_its_edges::<Others>(200);
}

#[test]
fn derived_kinds_read_their_edges() {
    let kinds =
        [zoo::registry(), platform_schema::registry()].map(|registry| registry.build().kinds);
    for definition in kinds.into_iter().flatten() {
        // A rule may read what Crossplane adds.
        let definition = definition.installed();
        let spec = &definition.spec;
        for version in &spec.versions {
            // The root's rules need a real name, so the parts are drawn.
            let root = version.schema.as_ref().unwrap();
            let draw = |part| {
                root.properties
                    .get(part)
                    .map(|node| edge_values(node, SEED, 40))
            };
            let (specs, statuses) = (draw("spec").unwrap(), draw("status").unwrap_or_default());
            assert!(!specs.is_empty(), "{}", spec.names.kind);

            for (position, drawn) in specs.iter().enumerate() {
                let object = json!({
                    "apiVersion": format!("{}/{}", spec.group, version.name),
                    "kind": spec.names.kind,
                    "spec": drawn,
                    "status": statuses.get(position),
                });
                let read = round_trip(version, object.clone());
                assert!(read.is_ok(), "{read:?}: {object}");
            }
        }
    }
}

fn unreadable_fields(registry: &Registry) -> Vec<String> {
    let generated = kindsmith_generate::generate(registry);
    assert!(generated.files().is_some(), "{}", generated.report());
    let warnings = generated.diagnostics();
    let unreadable = warnings.filter(|warning| warning.code == Code::UnreadableValue);
    unreadable.map(|warning| warning.field.clone()).collect()
}

#[test]
fn a_type_that_reads_less_than_its_schema_accepts_is_a_warning() {
    #[derive(Serialize, Deserialize, Schema)]
    struct Custom {
        #[serde(deserialize_with = "even")]
        #[schema(with = u8)]
        count: u8,
    }
    fn even<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u8, D::Error> {
        let count = u8::deserialize(deserializer)?;
        let is_even = count % 2 == 0;
        is_even
            .then_some(count)
            .ok_or_else(|| serde::de::Error::custom("it is odd"))
    }

    let registry = thing!(struct {
        custom: Custom,
        foreign: Option<Vec<SocketAddr>>,
        #[schema(with = String)]
        named: SocketAddr,
        #[schema(values = ["192.0.2.1:80"])]
        narrowed: SocketAddr,
        #[schema(allow = ["unreadable-value"])]
        allowed: SocketAddr,
        time: Time,
    });
    let mut fields = unreadable_fields(&registry);
    fields.sort();
    assert_eq!(
        fields,
        [
            "Thing.spec.custom",
            "Thing.spec.foreign",
            "Thing.spec.named"
        ]
    );
}

#[test]
fn a_range_holds_for_both_spellings_of_a_quantity() {
    #[derive(Schema)]
    #[expect(dead_code, reason = "only its schema is used")]
    struct Sizes {
        #[schema(range = 1..=8)]
        cpu: Option<Quantity>,
        #[schema(range = "1Gi"..)]
        disk: Option<k8s_openapi::apimachinery::pkg::api::resource::Quantity>,
    }
    let validator = ValueValidator::new(&schema_of::<Sizes>().unwrap());
    let accepts = |sizes| validator.validate(yaml(sizes)).is_valid();
    for valid in [
        "cpu: 8",
        "cpu: '8'",
        "cpu: 1500m",
        "disk: 1Gi",
        "disk: 1073741824",
    ] {
        assert!(accepts(valid), "{valid}");
    }
    for invalid in [
        "cpu: 9",
        "cpu: '99'",
        "cpu: -5Gi",
        "cpu: 999m",
        "disk: 1G",
        "disk: 1",
    ] {
        assert!(!accepts(invalid), "{invalid}");
    }
}

#[test]
fn a_strict_duration_refuses_what_would_be_misread_and_still_reads_it() {
    #[derive(Deserialize, Schema)]
    struct Timeout(#[schema(pattern = Duration::STRICT)] Duration);
    let validator = ValueValidator::new(&schema_of::<Timeout>().unwrap());
    for valid in ["0", "90s", "1.5h", "1h30m", "1d12h", "2w"] {
        assert!(validator.validate(valid.into()).is_valid(), "{valid}");
    }
    for misread in ["1.5d", "5 bananas and 3s", "1d1.5h"] {
        assert!(!validator.validate(misread.into()).is_valid(), "{misread}");
        let Timeout(stored) = serde_json::from_value(misread.into()).unwrap();
        assert_eq!(stored.to_string(), misread);
    }
}

#[test]
fn a_made_up_quantity_is_plausible() {
    let registry = thing!(struct {
        size: Quantity,
        cpu: Quantity,
        #[schema(range = "20Gi"..="30Gi")]
        disk: Quantity,
        limits: BTreeMap<String, Quantity>,
    });
    assert_eq!(
        yaml(&file(&registry, "examples/"))["spec"],
        yaml("{size: 1Gi, cpu: 500m, disk: 20Gi, limits: {memory: 1Gi}}")
    );
}

#[test]
fn what_the_server_only_partly_honours_is_a_warning_and_still_generated() {
    /// A server.
    #[derive(Serialize, Deserialize, Schema)]
    struct Backend {
        /// Its name.
        #[column]
        #[schema(format = "k8s-short-name")]
        host: String,
    }
    let generated = kindsmith_generate::generate(&thing!(struct {
        /// The servers.
        servers: Vec<Backend>,
    }));
    let codes: Vec<_> = generated.diagnostics().map(|found| found.code).collect();
    assert_eq!(codes, [Code::ColumnOfMany, Code::UncheckedFormat]);
    assert!(generated.files().is_some());
}
