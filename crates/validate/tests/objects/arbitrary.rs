//! Seeded nonsense in each place where a schema or an object holds a little language. The targets in
//! `fuzz/` search the same ground for longer.

use std::slice;

use fastrand::Rng;
use kindsmith_validate::{Validator, compat, definition};
use serde_json::{Value, json};

const ROUNDS: usize = 400;

const OPERANDS: &str = "self self.size() 'é😀' '' 0 -1 9223372036854775807 18446744073709551615u 1e308 \
    [] [self] {self:1} null dyn(self) optional.of(self) duration(self) timestamp(0) quantity(self)";
const FORMS: &str = "(_+_) (_-_) (_*_) (_/_) (_%_) -(_) dyn(_)[_] (_<_) [_,_] _.substring(_) _.charAt(_) \
    _.split(_) _.indexOf(_,_) _.matches(_) _.format([_]) _.map(x,_) int(_) string(_) dyn(_) dyn(_)";
const PATTERNS: &str =
    r"( ) (?i) (?: [ [^ ] { {2,} {1001} } | * + ? . ^ $ - \ \b \d \pL \Q \E \x{ [:alpha:] a é 0";
const TEXTS: &str =
    "0 1 9999999999 - + . e Ki m h s : :: / % @ T Z = é a 2024-02-30 [ ] \" http://";
const FORMATS: &str = "uri email hostname ipv4 ipv6 cidr mac uuid isbn creditcard rgbcolor byte date duration date-time";
const KEYWORDS: &str = "type format default enum items properties additionalProperties required nullable anyOf \
    not maxLength minItems minimum multipleOf x-kubernetes-list-type x-kubernetes-list-map-keys \
    x-kubernetes-int-or-string x-kubernetes-embedded-resource x-kubernetes-preserve-unknown-fields";

#[test]
fn rules() {
    survive(|rng| {
        let rule = format!("dyn({}) == 0", expression(rng, 2));
        json!({"type": "string", "maxLength": 99, "x-kubernetes-validations": [{"rule": rule}]})
    });
}

#[test]
fn patterns() {
    survive(|rng| json!({"type": "string", "pattern": soup(rng, PATTERNS)}));
}

#[test]
fn formats() {
    survive(|rng| json!({"type": "string", "format": word(rng, FORMATS)}));
}

#[test]
fn schemas() {
    survive(|rng| schema(rng, 2));
}

/// Nothing panics, a definition never differs from itself, and an update of nothing adds no error.
fn survive(mut spec: impl FnMut(&mut Rng) -> Value) {
    let (mut rng, mut sound) = (Rng::with_seed(1), 0);
    for _ in 0..ROUNDS {
        let crd = crd(spec(&mut rng));
        let is_sound = !definition::lint(&crd).iter().any(|found| found.is_error());
        sound += usize::from(is_sound);
        let Ok(definition) = definition::parse(&crd) else {
            assert!(!is_sound, "{crd}");
            continue;
        };
        let same = slice::from_ref(&definition);
        assert!(compat::compare(same, same)[0].changes.is_empty(), "{crd}");

        let object = json!({"apiVersion": "example.com/v1", "kind": "Kiln", "metadata": {"name": "a"}, "spec": soup(&mut rng, TEXTS)});
        let validator = Validator::new(definition);
        let created = validator.create(object.clone());
        let updated = validator.update(object.clone(), object.clone());
        assert!(updated.is_valid() || !created.is_valid(), "{crd}\n{object}");
    }
    assert!(sound > 0, "no input got past lint");
}

fn crd(spec: Value) -> Value {
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "kilns.example.com"},
        "spec": {
            "group": "example.com",
            "names": {"kind": "Kiln", "plural": "kilns"},
            "scope": "Cluster",
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema}],
        },
    })
}

fn word(rng: &mut Rng, words: &'static str) -> &'static str {
    rng.choice(Vec::from_iter(words.split(' ')))
        .unwrap_or_default()
}

fn soup(rng: &mut Rng, words: &'static str) -> String {
    (0..rng.usize(..7)).map(|_| word(rng, words)).collect()
}

fn expression(rng: &mut Rng, depth: usize) -> String {
    let is_leaf = depth == 0 || rng.u8(..4) == 0;
    let form = word(rng, if is_leaf { OPERANDS } else { FORMS });
    let filled = form.chars().map(|c| match c {
        '_' => expression(rng, depth - 1),
        _ => c.to_string(),
    });
    filled.collect()
}

fn schema(rng: &mut Rng, depth: usize) -> Value {
    let mut node = json!({"type": word(rng, "string object array integer number")});
    for _ in 0..rng.usize(..=2 * depth) {
        let (keyword, inner) = (word(rng, KEYWORDS), schema(rng, depth - 1));
        node[keyword] = match keyword {
            "items" | "additionalProperties" | "not" | "default" => inner,
            "properties" => json!({"a": inner}),
            "anyOf" | "enum" => json!([inner]),
            "required" | "x-kubernetes-list-map-keys" => json!(["a"]),
            "type" | "format" | "x-kubernetes-list-type" => word(rng, "map set date object").into(),
            "maxLength" | "minItems" | "minimum" | "multipleOf" => {
                rng.choice([0, -1, i64::MAX]).into()
            }
            _ => true.into(),
        };
    }
    node
}
