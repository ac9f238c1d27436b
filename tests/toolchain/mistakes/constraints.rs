//! Mistakes in `#[schema]`.

use std::collections::BTreeMap;
use std::time::SystemTime;

use kindsmith::{Quantity, Schema, Time};
use kindsmith_tests::zoo::Power;
use serde::{Deserialize, Serialize};

use super::mistakes;
use crate::thing;

#[derive(Serialize, Deserialize, Schema)]
struct Port {
    name: Option<String>,
}

#[derive(Serialize, Deserialize, schemars::JsonSchema)]
struct Foreign {
    machine: Machine,
}

#[derive(Serialize, Deserialize, Schema)]
struct Machine {
    #[schema(gate = "Spot")]
    spot: Option<bool>,
}

fn now() -> Time {
    SystemTime::now().into()
}

mistakes! {
    invalid_regex => thing!(struct {
        #[schema(pattern = "^[a-z+$")]
        name: String,
    });
    gate_inside_a_foreign_type => thing!(struct { foreign: Foreign });
    raw_on_what_is_flattened => thing!(struct {
        #[serde(flatten)]
        #[schema(raw = r#"{"minProperties": 1}"#)]
        port: Port,
    });
    range_of_a_quantity_in_a_branch => thing!(struct {
        #[schema(any_of((range = 1..=2), (multiple_of = 4)))]
        size: Quantity,
    });
    look_ahead_regex => thing!(struct {
        #[schema(pattern = r"^(?!kube-)\w+$")]
        name: String,
    });
    min_above_max => thing!(struct {
        #[schema(range = 10..=1)]
        size: u8,
        #[schema(length = 5..=2)]
        name: String,
    });
    constraint_on_the_wrong_type => thing!(struct {
        #[schema(range = 1..=5)]
        name: String,
        #[schema(length = ..=5, list_type = set)]
        size: u8,
        #[schema(pattern = "^a")]
        names: Vec<String>,
    });
    format_that_the_server_ignores => thing!(struct {
        #[schema(format = "hostnam")]
        host: String,
    });
    default_out_of_bounds => thing!(struct {
        #[schema(range = 1..=5, default = 9)]
        size: u8,
    });
    default_that_breaks_a_rule => thing!(struct {
        #[schema(default = 7)]
        #[rule("self != 7", message = "seven is unlucky")]
        size: u8,
    });
    field_example_out_of_bounds => thing!(struct {
        #[schema(length = ..=3, example = "too long")]
        name: String,
    });
    list_map_key_that_is_no_field => thing!(struct {
        #[schema(list_map_keys = [nme])]
        ports: Vec<Port>,
    });
    optional_list_map_key => thing!(struct {
        #[schema(list_map_keys = [name])]
        ports: Vec<Port>,
    });
    bound_that_the_server_overflows_on => thing!(struct {
        #[schema(range = 0..=i64::MAX)]
        size: i64,
    });
    bound_that_the_server_would_change => thing!(struct {
        #[schema(range = ..=9_007_199_254_740_993)]
        large: i64,
        #[schema(range = 0.5..)]
        whole: i64,
    });
    value_that_the_type_lacks => thing!(struct {
        #[schema(values = ["On", "Maybe"])]
        power: Power,
    });
    null_that_cannot_be => thing!(struct {
        #[schema(nullable)]
        name: String,
        #[schema(nullable)]
        power: Option<Power>,
    });
    path_to_nothing => thing!(struct {
        #[schema(at("[].nme", length = ..=9))]
        #[schema(at("name", length = ..=9))]
        #[schema(at("[].name.first", length = ..=9))]
        #[schema(at("[]", required))]
        ports: Vec<Port>,
        #[schema(at("cpu", length = ..=9))]
        limits: BTreeMap<String, Quantity>,
    });
    bound_that_is_no_amount => thing!(struct {
        #[schema(range = "1GB"..)]
        disk: Quantity,
        #[schema(multiple_of = 2)]
        cpu: Quantity,
        #[schema(range = "1Gi"..)]
        count: u8,
    });
    default_that_changes => thing!(struct {
        #[serde(default = "now")]
        since: Time,
        #[schema(default = fastrand::u64(..1 << 60))]
        id: u64,
    });
    code_that_cannot_be_allowed => thing!(struct {
        #[schema(allow = ["missing-doc", "rule-too-costly"])]
        size: u8,
    });
    choice_of_a_required_field => thing!(
        #[schema(exactly_one_of = [git, oci])]
        struct { git: String, oci: Option<String> }
    );
    required_field_that_serde_may_skip => thing!(struct {
        #[serde(skip_serializing_if = "Vec::is_empty")]
        names: Vec<String>,
    });
}
