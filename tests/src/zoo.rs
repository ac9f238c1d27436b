//! One kind with a field for each thing that the derives can say, and values to try on it.
//!
//! The same cases go to our validator, to serde, to the editor's schema and to a real server.
#![allow(missing_docs, reason = "the cases say what each field is for")]

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::net::IpAddr;
use std::num::NonZero;

use kindsmith::{
    Conditions, Duration, IntOrString, Object, Quantity, Registry, Resource, Schema, Time,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Fixture, yaml};

pub fn registry() -> Registry {
    Registry::new().resource::<Zoo>()
}

/// A case of `zoo.yaml`.
pub struct Case {
    pub fixture: Fixture,
    /// Whether the editor's JSON Schema must give the same verdict.
    pub applies_to_editors: bool,
}

/// A case as it is written in `zoo.yaml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Entry {
    old: Option<Value>,
    spec: Value,
    #[serde(default)]
    refused: Vec<String>,
    #[serde(default)]
    only_by_the_server: bool,
}

/// Every case of `zoo.yaml`.
pub fn cases() -> Vec<Case> {
    let mut file = yaml(include_str!("zoo.yaml"));
    let entries: Vec<Entry> = serde_json::from_value(file["cases"].take()).unwrap();

    let mut cases = Vec::new();
    for (number, entry) in entries.into_iter().enumerate() {
        let object = |spec| {
            json!({
                "apiVersion": Zoo::api_version(),
                "kind": Zoo::KIND,
                "metadata": { "name": format!("case-{number}") },
                "spec": spec,
            })
        };
        cases.push(Case {
            applies_to_editors: !entry.only_by_the_server && entry.old.is_none(),
            fixture: Fixture::new(
                &entry.spec.to_string(),
                entry.old.map(object),
                object(entry.spec),
                &entry.refused,
            ),
        });
    }
    cases
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Schema, Resource)]
#[resource(
    group = "tests.kindsmith.dev",
    version = "v1",
    kind = "Zoo",
    plural = "zoos"
)]
#[serde(rename_all = "camelCase")]
pub struct Zoo {
    pub power: Option<Power>,
    pub store: Option<Store>,
    pub payload: Option<Payload>,
    pub event: Option<Event>,
    pub source: Option<Source>,
    pub target: Option<Target>,
    pub port: Option<Port>,
    pub mount: Option<Mount>,
    pub login: Option<Login>,
    pub strict: Option<Strict>,
    pub open: Option<Open>,
    pub choice: Option<Choice>,
    pub client: Option<Client>,
    pub reference: Option<Reference>,
    pub bounded: Option<Bounded<Label>>,

    pub zones: Option<BTreeSet<String>>,
    pub tags: Option<HashSet<u8>>,
    pub gaps: Option<Vec<Option<u8>>>,
    pub pair: Option<[bool; 2]>,
    #[schema(length = ..=8)]
    pub by_label: Option<BTreeMap<Label, u8>>,
    #[schema(length = ..=3)]
    pub by_power: Option<BTreeMap<Power, u8>>,
    #[schema(length = ..=64)]
    #[rule("self.all(h, h.matches('^[a-z]+$'))", message = "only letters")]
    pub hosts: Option<Vec<Host>>,

    pub small: Option<u8>,
    pub medium: Option<i32>,
    pub unsigned: Option<u32>,
    pub large: Option<i64>,
    pub huge: Option<u64>,
    pub non_zero: Option<NonZero<i8>>,
    #[schema(exclusive_minimum = 0, range = ..=0.1_f32)]
    pub ratio: Option<f32>,
    #[schema(range = 0..5_000_000_000, multiple_of = 5)]
    pub steps: Option<u64>,

    pub cpu: Option<Quantity>,
    pub surge: Option<IntOrString>,
    pub timeout: Option<Duration>,
    pub since: Option<Time>,
    pub address: Option<IpAddr>,
    #[schema(pattern = "(?i)^abc$")]
    pub any_case: Option<String>,
    #[schema(pattern = "^(a|b)", length = ..=3)]
    pub label: Option<Label>,
    #[schema(nullable)]
    pub note: Option<String>,
    #[schema(immutable, length = ..=63)]
    pub class: Option<String>,
    pub anything: Option<Value>,
    pub widget: Option<Box<Object<WidgetSpec>>>,
}

/// A small kind with a status.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema, Resource)]
#[resource(group = "tests.kindsmith.dev", version = "v1", kind = "Widget")]
#[resource(plural = "widgets", status = WidgetStatus)]
pub struct WidgetSpec {
    #[schema(length = 1..=200)]
    pub message: String,
    #[schema(range = 0.., default = 1)]
    #[rule("self <= 10", message = "At most ten replicas")]
    pub replicas: i32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
pub struct WidgetStatus {
    #[serde(default, skip_serializing_if = "Conditions::is_empty")]
    pub conditions: Conditions,
    #[schema(default = 0)]
    pub ready_replicas: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Schema)]
pub enum Power {
    /// Always running.
    On,
    /// Never running.
    Off,
    #[schema(deprecated = "use On")]
    Auto,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Schema)]
#[schema(length = 1..=5, pattern = "^[a-z]+$")]
#[rule("self != 'root'", message = "root is reserved")]
pub struct Label(pub String);

#[derive(Debug, PartialEq, Serialize, Deserialize, Schema)]
#[schema(length = ..=253)]
pub struct Host(pub String);

#[derive(Debug, PartialEq, Serialize, Deserialize, Schema)]
pub struct Bounded<T> {
    #[schema(length = 1..=2)]
    pub items: Vec<T>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Schema)]
#[serde(tag = "type")]
pub enum Store {
    #[rule("self.size >= oldSelf.size", message = "a disk cannot shrink")]
    Disk {
        path: String,
        size: u8,
    },
    Bucket {
        url: String,
        #[serde(default)]
        public: bool,
    },
    Memory,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Schema)]
#[serde(tag = "t", content = "c")]
pub enum Payload {
    Text(String),
    Markup(String),
    Empty,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Schema)]
#[serde(tag = "t", content = "c")]
pub enum Event {
    Push { branch: String },
    Tag { name: String },
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    Git { url: String },
    LocalPath(String),
    Inline {},
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Schema)]
#[serde(untagged)]
pub enum Target {
    ByName { name: String, zone: Option<String> },
    ById { id: u8, zone: Option<String> },
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Schema)]
#[serde(untagged)]
pub enum Port {
    Number(#[schema(range = 1..)] u16),
    Named(Power),
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Schema)]
pub struct Mount {
    pub at: String,
    #[serde(flatten)]
    pub store: Store,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Schema)]
pub struct Login {
    pub host: String,
    #[serde(flatten)]
    pub credentials: Option<Credentials>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Schema)]
#[rule("self.user != self.password", message = "choose a better password")]
pub struct Credentials {
    pub user: String,
    pub password: String,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Schema)]
#[serde(deny_unknown_fields)]
pub struct Strict {
    pub x: String,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Schema)]
pub struct Open {
    pub x: String,
    #[serde(flatten)]
    pub rest: BTreeMap<String, Value>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Schema)]
#[schema(exactly_one_of = [a, b, c], at_most_one_of = [d, e, f], at_least_one_of = [a, d])]
pub struct Choice {
    pub a: Option<u8>,
    pub b: Option<u8>,
    pub c: Option<u8>,
    pub d: Option<u8>,
    pub e: Option<u8>,
    pub f: Option<u8>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Schema)]
pub struct Client {
    #[serde(default)]
    pub retry: Retry,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize, Schema)]
#[rule("self.max > 0", message = "retry at least once")]
pub struct Retry {
    #[schema(default = 3)]
    pub max: u8,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Schema)]
#[rule(
    "!has(self.namespace) || self.namespace != 'kube-system'",
    message = "not there"
)]
#[rule(
    "!has(self.labels) || !has(self.labels.namespace)",
    message = "no such label"
)]
pub struct Reference {
    pub namespace: Option<String>,
    pub labels: Option<BTreeMap<String, String>>,
}
