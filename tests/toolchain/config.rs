//! Config files: layers, defaults, and errors in plain words.

use std::collections::BTreeMap;

use kindsmith::Schema;
use kindsmith_config::Layers;
use serde::{Deserialize, Serialize};

#[derive(Debug, PartialEq, Serialize, Deserialize, Schema)]
#[serde(default)]
#[rule("self.limits.soft <= self.limits.hard", message = "soft is above hard")]
struct Config {
    #[schema(length = ..=5, immutable)]
    name: String,
    limits: Limits,
    #[schema(length = ..=2)]
    hosts: Vec<Host>,
    labels: BTreeMap<String, String>,
    store: Store,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Schema)]
struct Limits {
    soft: u8,
    hard: u8,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Schema)]
struct Host {
    name: String,
    #[schema(default = 80)]
    port: u16,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Schema)]
#[serde(tag = "type")]
enum Store {
    Disk { path: String },
    Memory,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            name: "app".to_owned(),
            limits: Limits { soft: 1, hard: 9 },
            hosts: Vec::new(),
            labels: BTreeMap::new(),
            store: Store::Disk {
                path: "/data".to_owned(),
            },
        }
    }
}

fn layers(texts: &[&str]) -> Layers {
    let named = texts.iter().zip('a'..);
    named.fold(Layers::new(), |layers, (text, name)| {
        layers.text(&name.to_string(), text)
    })
}

fn errors(texts: &[&str]) -> String {
    layers(texts).read::<Config>().unwrap_err().to_string()
}

#[test]
fn an_empty_file_is_the_defaults() {
    for texts in [&[][..], &[""], &["# none\n", "---\n", "\u{feff}", "{}"]] {
        assert_eq!(layers(texts).read::<Config>().unwrap(), Config::default());
    }
}

#[test]
fn later_files_merge_into_earlier_ones_and_all_over_the_defaults() {
    let first = "name: one\nlimits: {soft: 2}\nhosts: [{name: a}, {name: b}]\nlabels: {a: b, c: d}";
    let second = "name: null\nhosts: [{name: c}]\nlabels: {a: null, e: f}\nstore: {type: Memory}";
    let config: Config = layers(&[first, second]).read().unwrap();

    assert_eq!((&*config.name, config.store), ("app", Store::Memory));
    assert_eq!(config.limits, Limits { soft: 2, hard: 9 });
    let name = "c".to_owned();
    assert_eq!(config.hosts, [Host { name, port: 80 }]);
    assert_eq!(Vec::from_iter(config.labels.keys()), ["c", "e"]);
}

#[test]
fn each_error_is_in_the_file_that_causes_it_and_speaks_of_no_server() {
    let reports = [
        errors(&[
            "name: too-long\nlimits: {soft: 300}",
            "limits: {hard: a}\nlables: {}",
        ]),
        errors(&["hosts: [{name: a, port: 1}]", "hosts:\n- port: 2"]),
        errors(&["hosts: [{name: a}, {name: b}, {name: c}]\nname: no"]),
        errors(&["store: {type: Tape}"]),
        errors(&["limits: {soft: 10}"]),
        errors(&["store: {type: Memory, path: a}"]),
        errors(&["name: a\nname: b", "a: [", "{}\n---\n{}"]),
        errors(&["- a"]),
    ];
    insta::assert_snapshot!(reports.join("\n\n"));

    let missing = Layers::new().file("absent.yaml").read::<Config>();
    assert!(
        missing
            .unwrap_err()
            .to_string()
            .starts_with("cannot read absent.yaml: ")
    );
}

#[test]
fn a_change_meets_the_transition_rules_and_is_forgiven_nothing() {
    let read = |now, before| {
        let config = layers(&[now]).read_after::<Config>(&layers(&[before]));
        config.map(drop).map_err(|refusal| refusal.to_string())
    };
    assert_eq!(read("name: app", ""), Ok(()));
    assert!(
        read("name: b", "")
            .unwrap_err()
            .contains("name is immutable")
    );
    assert_eq!(read("", "gone: 1\nlimits: {soft: 10}"), Ok(()));
    assert!(read("limits: {soft: 300}", "limits: {soft: 300}").is_err());
}
