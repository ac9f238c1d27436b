//! Mistakes in CEL.

use k8s_openapi::api::core::v1::{EnvVar, PodTemplateSpec};
use kindsmith::Schema;
use serde::{Deserialize, Serialize};

use super::mistakes;
use crate::thing;

#[derive(Serialize, Deserialize, Schema)]
#[rule("self.min <= self.mx")]
struct Scaling {
    min: u8,
    max: u8,
}

#[derive(Serialize, Deserialize, Schema)]
struct Disk {
    #[rule("self >= oldSelf")]
    size: u8,
}

#[derive(Serialize, Deserialize, Schema)]
#[rule("self.matches('^[a-z]+([-a-z0-9]*[a-z0-9])?$')")]
struct Label(String);

const UNFINISHED: &str = "self >";

mistakes! {
    syntax_error_in_a_constant => thing!(struct {
        #[rule(UNFINISHED)]
        size: u8,
    });
    unknown_field_is_reported_once => thing!(struct { day: Scaling, night: Scaling });
    rust_name_for_the_wire_name => thing!(
        #[serde(rename_all = "camelCase")]
        #[rule("self.min_replicas > 0", message = "too few")]
        struct { min_replicas: u8 }
    );
    type_mismatch => thing!(struct {
        #[rule("self > 0 && self == 'one'")]
        size: u8,
    });
    rule_that_is_not_boolean => thing!(struct {
        #[rule("self + 1")]
        size: u8,
    });
    message_expression_that_is_no_string => thing!(struct {
        #[rule("self > 0", message_expression = "self")]
        size: u8,
    });
    function_that_the_server_lacks => thing!(struct {
        #[schema(length = ..=8)]
        #[rule("self.sort() == self")]
        sizes: Vec<u8>,
    });
    rule_over_budget => thing!(struct {
        #[rule("self.all(h, h.matches('^[a-z]+$'))")]
        hosts: Vec<String>,
    });
    rule_over_budget_in_a_core_type => thing!(struct {
        #[schema(length = ..=32)]
        #[rule("self.all(e, !e.name.matches('^PG[A-Z_]+$') && !e.name.matches('^AWS_[A-Z_]+$'))")]
        env: Vec<EnvVar>,
        #[schema(trim_descriptions)]
        #[schema(at("spec.containers[].image", rule("self.matches('^[a-z./]+:[0-9.]+$')")))]
        template: PodTemplateSpec,
    });
    schema_over_budget => thing!(struct {
        #[schema(length = ..=3)] a: Vec<Label>, #[schema(length = ..=3)] b: Vec<Label>,
        #[schema(length = ..=3)] c: Vec<Label>, #[schema(length = ..=3)] d: Vec<Label>,
        #[schema(length = ..=3)] e: Vec<Label>, #[schema(length = ..=3)] f: Vec<Label>,
        #[schema(length = ..=3)] g: Vec<Label>, #[schema(length = ..=3)] h: Vec<Label>,
        #[schema(length = ..=3)] i: Vec<Label>, #[schema(length = ..=3)] j: Vec<Label>,
        #[schema(length = ..=3)] k: Vec<Label>, #[schema(length = ..=3)] l: Vec<Label>,
        #[schema(length = ..=3)] m: Vec<Label>, #[schema(length = ..=3)] n: Vec<Label>,
    });
    old_self_in_an_unkeyed_list => thing!(struct {
        #[schema(length = ..=8)]
        disks: Vec<Disk>,
    });
    field_path_to_nothing => thing!(
        #[rule("self.size > 0", field_path = ".sise")]
        struct { size: u8 }
    );
    immutable_value_without_a_type => thing!(struct {
        #[schema(immutable)]
        anything: Option<serde_json::Value>,
    });
}
