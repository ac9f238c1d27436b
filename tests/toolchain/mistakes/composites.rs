//! Mistakes in XRDs, contract facts and environments.

use kindsmith::{Channel, Conditions, Environment, Registry, Schema};
use platform_schema::cloud::databases::{PostgreSqlSpec, RedisReason, RedisSpec};
use serde::{Deserialize, Serialize};

use super::mistakes;
use crate::thing;

#[derive(Serialize, Deserialize, Schema)]
#[schema(preserve_unknown_fields)]
struct Status {
    conditions: Conditions,
}

fn narrowed(environment: Environment) -> Registry {
    Registry::new()
        .resource::<PostgreSqlSpec>()
        .resource::<RedisSpec>()
        .environment(environment)
}

mistakes! {
    what_crossplane_would_drop => thing!(
        #[resource(xrd, name(pattern = "^[a-z]+$"))]
        #[schema(any_of((requires = [size])), default = serde_json::json!({ "size": 1 }))]
        struct {
            #[schema(selectable)]
            size: Option<u8>,
        }
    );
    what_crossplane_would_overwrite => thing!(
        #[resource(xrd, status = Status)]
        #[resource(condition("Ready", reasons = RedisReason, ready = RedisReason::RedisReady))]
        struct {
            crossplane: String,
            #[column]
            ready: bool,
        }
    );
    contract_field_with_a_gate => thing!(struct {
        #[schema(gate = "Secrets")]
        #[contract(secret_name = "<name>-conn")]
        secret: Option<String>,
    })
    .channel(Channel::new("next").gate("Secrets"));
    contract_facts_that_do_not_fit => thing!(
        #[resource(condition("Working", reasons = RedisReason, ready = "Fine"))]
        struct {
            #[contract(deletion)]
            keep: bool,
            #[contract(health)]
            healthy: bool,
        }
    );
    use_case_that_is_refused => thing!(
        #[resource(use_case("Run an image", manifests = "example.yaml"))]
        struct { picture: Option<String> }
    );
    environment_with_an_unknown_path => narrowed(Environment::new("dev").without("spec.sise", ["large"]));
    environment_that_empties_an_enum => narrowed(Environment::new("dev").without("spec.version", [16, 17]));
    environment_that_narrows_nothing => narrowed(Environment::new("dev").without("spec.size", ["huge"]));
    environment_that_loses_a_default => narrowed(
        Environment::new("dev")
            .without("spec.size", ["small"])
            .range("spec.storageGi", ..=5)
    );
    environment_that_widens => narrowed(
        Environment::new("dev")
            .only("spec.size", ["small", "huge"])
            .range("spec.instances", ..=5)
    );
}

#[test]
fn a_misspelt_value_among_those_that_an_environment_removes_is_a_warning() {
    let environment = Environment::new("dev").without("spec.size", ["large", "medum"]);
    let generated = kindsmith_generate::generate(&narrowed(environment));
    assert!(generated.files().is_some());
    assert!(
        generated
            .report()
            .contains(r#"has no value "medum" to remove"#)
    );
}
