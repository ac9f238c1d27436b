//! Mistakes in XRDs, contract facts and environments.

use kindsmith::{Conditions, Environment, Registry, Schema};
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
