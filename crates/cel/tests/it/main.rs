//! Rules in, verdicts out, over one schema and one document.

#![allow(clippy::unwrap_used, reason = "helpers of tests fail as tests do")]

mod checking;
mod costs;
mod limits;
mod running;

use kindsmith_cel::{Budget, CompileError, Options, Outcome, Program, Purpose, Shape, compile};
use serde_json::{Value, json};

fn shape_of(schema: Value) -> Shape {
    Shape::of(&serde_json::from_value(schema).unwrap()).unwrap()
}

fn shape() -> Shape {
    let int = json!({"type": "integer"});
    let text = |bound: u64| json!({"type": "string", "maxLength": bound});
    let formatted = |format: &str| json!({"type": "string", "format": format});
    let list =
        |item: &Value, bound: u64| json!({"type": "array", "items": item, "maxItems": bound});
    let set =
        |item: Value| json!({"type": "array", "items": item, "x-kubernetes-list-type": "set"});
    let port = json!({"type": "object", "properties": {"name": text(17), "number": int, "tags": list(&text(31), 3)}});
    let keyed = json!({"type": "array", "items": port, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"]});
    let any = json!({"x-kubernetes-preserve-unknown-fields": true});
    let properties: serde_json::Map<_, _> = [
        ("minReplicas", int.clone()),
        ("absent", int.clone()),
        ("max-age", int.clone()),
        ("namespace", text(5)),
        ("ratio", json!({"type": "number"})),
        ("name", text(40)),
        ("free", json!({"type": "string"})),
        ("surge", json!({"x-kubernetes-int-or-string": true})),
        ("cleared", json!({"type": "integer", "nullable": true})),
        ("timeout", formatted("duration")),
        ("start", formatted("date-time")),
        ("key", formatted("byte")),
        ("numbers", list(&int, 7)),
        (
            "words",
            json!({"type": "array", "items": {"type": "string"}}),
        ),
        ("ports", list(&port, 6)),
        ("keyed", keyed),
        ("zones", set(text(9))),
        ("weights", set(json!({"type": "number"}))),
        (
            "labels",
            json!({"type": "object", "additionalProperties": text(22), "maxProperties": 5}),
        ),
        ("raw", any),
    ]
    .into_iter()
    .map(|(name, schema)| (name.to_owned(), schema))
    .collect();
    shape_of(json!({"type": "object", "properties": properties}))
}

fn document() -> Value {
    let ports = json!([{"name": "http", "number": 80, "tags": ["a"]}, {"name": "dns"}]);
    json!({
        "minReplicas": 3, "max-age": 60, "namespace": "prod", "ratio": 2, "name": "héllo wörld", "free": "",
        "surge": "50%", "cleared": null, "timeout": "1h30m", "start": "2024-03-10T01:02:03.45+05:30",
        "key": "aGk=", "numbers": [3, 1, 2], "words": ["b", "a"], "ports": ports, "keyed": ports,
        "zones": ["a", "b"], "weights": [1, 2.5], "labels": {"b": "2", "a": "1"}, "raw": [1],
    })
}

fn rule(source: &str) -> Result<Program, CompileError> {
    compile(source, &shape(), Options::default())
}

/// What `expression` prints as, or its error.
fn value(expression: &str) -> String {
    let options = Options {
        purpose: Purpose::Message,
        ..Options::default()
    };
    let program = compile(
        &format!("'%s'.format([dyn({expression})])"),
        &shape(),
        options,
    )
    .unwrap();
    match program.eval(&document(), None, &mut Budget::default()) {
        Ok(Outcome::Message(text)) => text,
        Ok(other) => format!("{other:?}"),
        Err(error) => format!("error: {error}"),
    }
}

/// Checks each line of the form `input => expected`, and reports all that differ.
#[track_caller]
fn table(lines: &str, actual: impl Fn(&str) -> String) {
    let cases = lines
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .map(|line| line.split_once(" => ").unwrap());
    let wrong: Vec<_> = cases
        .map(|(input, expected)| (input, expected, actual(input)))
        .filter(|(_, expected, actual)| expected != actual)
        .map(|(input, expected, actual)| {
            format!("{input}\n  expected {expected}\n       got {actual}")
        })
        .collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}
