//! Edited rules: which are proved, and which get a witness.

use kindsmith_tests::yaml;
use kindsmith_validate::compat::{Acknowledgements, Change, Grade};
use serde_json::{Value, json};

use super::{between, crd, lines};

const FIELDS: &str = "
name: {type: string, maxLength: 40}
mode: {type: string, enum: [Fast, Slow]}
low: {type: integer}
high: {type: integer}
ratio: {type: number}
wait: {type: string, format: duration}
memory: {type: string}
tags: {type: array, items: {type: string}}
labels: {type: object, additionalProperties: {type: string}}
tls: {type: object, properties: {secret: {type: string}, port: {type: integer}}}
ports:
  type: array
  items: {type: object, required: [port], properties: {port: {type: integer}, role: {type: string}}}
";

fn with_rules(rules: &[&str]) -> Value {
    let rules = Value::from_iter(rules.iter().map(|rule| json!({ "rule": rule })));
    crd(&json!({ "type": "object", "properties": yaml(FIELDS), "x-kubernetes-validations": rules }))
}

fn edit(old: &str, new: &str) -> Change {
    let [change] = between(&with_rules(&[old]), &with_rules(&[new]))
        .try_into()
        .unwrap();
    change
}

#[test]
fn a_wider_rule_is_safe_and_the_way_back_has_a_witness() {
    let pairs = "
        self.tags.all(t, t in ['a'])                 => self.tags.all(u, u in ['a', 'b'])
        self.tags.exists(t, t == 'a')                => self.tags.exists(t, t == 'a' || t == 'b')
        !self.tags.exists(t, t in ['a', 'b'])        => !self.tags.exists(t, t in ['a'])
        self.ports.all(p, p.port < 100)              => self.ports.all(p, 1000 > p.port)
        self.ports.all(p, p.role != 'x')             => self.ports.all(p, !has(p.role) || p.role != 'x')
        self.labels.all(k, size(k) <= 3)             => self.labels.all(k, k.size() <= 5)
        self.labels.all(k, v, v.matches('^a+$'))     => self.labels.all(k, v, v.matches('^[ab]+$'))
        self.name.matches('^[a-z]+$')                => self.name.matches('^[a-z0-9]+$')
        self.name.startsWith('team-')                => self.name.matches('^(team|org)-')
        self.name in ['a', 'b']                      => self.name.matches('^[a-c]$')
        !self.name.contains('.')                     => !self.name.contains('..')
        size(self.name) < 8                          => size(self.name) <= 8
        self.ratio <= 0.5                            => self.ratio < 0.75
        self.low < self.high                         => self.high >= self.low
        self.wait <= duration('1m')                  => self.wait <= duration('1h')
        quantity(self.memory).isLessThan(quantity('1Gi')) => quantity(self.memory).compareTo(quantity('2Gi')) <= 0
        self.tls.port > 1                            => !has(self.tls) || !has(self.tls.port) || self.tls.port > 1
        self.name == oldSelf.name                    => !has(oldSelf.name) || self.name == oldSelf.name
        self == oldSelf                              => has(self.low) == has(oldSelf.low) && (!has(self.low) || self.low == oldSelf.low)
        has(self.low) != has(self.high)              => [has(self.low), has(self.high)].filter(x, x).size() <= 1
        has(oldSelf.mode) ? self.tls.secret == oldSelf.tls.secret : true => has(oldSelf.mode) && has(oldSelf.tls.secret) ? self.tls.secret == oldSelf.tls.secret : true
        self.tags.all(a, self.tags.exists_one(b, a == b)) => size(self.tags) > 2 || self.tags.all(x, self.tags.exists_one(y, y == x))";
    for pair in pairs.trim().lines() {
        let (narrow, wide) = pair.split_once("=>").unwrap();
        assert_eq!(edit(narrow, wide).grade, Grade::Safe, "{pair}");
        let back = edit(wide, narrow);
        assert_eq!(back.grade, Grade::Breaking, "{pair}");
        assert!(back.witness.is_some(), "{pair}");
    }
}

#[test]
fn a_rule_that_says_the_same_in_other_words_is_safe_both_ways() {
    let pairs = "
        self.tags.all(t, t != '')                    => self.tags.all(tag, tag != '')
        self.tags.all(t, t != 'a')                   => !self.tags.exists(t, t == 'a')
        size(self.tags) < 3                          => self.tags.size() <= 2
        has(self.low) != has(self.high)              => [has(self.low), has(self.high)].exists_one(x, x)
        self.ports.exists_one(p, p.port == 1)        => self.ports.exists_one(q, has(q.port) && q.port == 1)
        self.mode.startsWith('F')                    => self.mode == 'Fast'";
    for pair in pairs.trim().lines() {
        let (one, other) = pair.split_once("=>").unwrap();
        let grades = [edit(one, other).grade, edit(other, one).grade];
        assert_eq!(grades, [Grade::Safe; 2], "{pair}");
    }
}

#[test]
fn without_a_proof_or_a_witness_a_rule_needs_review() {
    let always_true = "!has(self.name) || self.name.lowerAscii() == self.name.lowerAscii()";
    let added = between(&with_rules(&[]), &with_rules(&[always_true]));
    assert_eq!(added[0].grade, Grade::NeedsReview);
}

#[test]
fn the_witness_of_a_transition_rule_is_an_update() {
    let frozen = "!has(oldSelf.ports) || !oldSelf.ports.exists(p, has(p.role) && p.role == 'Main') \
                  || !has(oldSelf.name) || (has(self.name) && self.name == oldSelf.name)";
    let changes = between(&with_rules(&[]), &with_rules(&[frozen]));
    let witness = changes[0].witness.clone().unwrap();
    let old = witness.old_value.unwrap();
    assert_eq!(old["ports"][0]["role"], "Main");
    assert_ne!(old["name"], witness.value["name"]);
}

#[test]
fn a_rule_on_the_whole_object_sees_its_name() {
    let old = with_rules(&[]);
    let added = |rule: &str| {
        let mut new = old.clone();
        let root = &mut new["spec"]["versions"][0]["schema"]["openAPIV3Schema"];
        root["x-kubernetes-validations"] = json!([{ "rule": rule }]);
        between(&old, &new).remove(0)
    };
    let object = added("size(self.metadata.name) <= 9")
        .witness
        .unwrap()
        .value;
    assert!(object["metadata"]["name"].as_str().unwrap().len() > 9);
    assert_eq!(added("size(self.metadata.name) > 0").witness, None);
}

#[test]
fn a_witness_passes_the_other_rules_around_and_inside() {
    let member = |name: &str, tag: &str| json!({ "rule": format!("has(self.{name}) == (self.kind == '{tag}')") });
    let mut step = yaml(
        "type: object\nrequired: [kind]\nproperties: {kind: {type: string, enum: [Dry, Fire, Cool]}, \
         dry: {type: object}, fire: {type: object}, cool: {type: object}}",
    );
    step["x-kubernetes-validations"] = json!([member("dry", "Dry"), member("fire", "Fire")]);
    let old = json!({ "type": "array", "items": step });

    let mut new = old.clone();
    new["x-kubernetes-validations"] =
        json!([{ "rule": "self.filter(s, s.kind == 'Fire').size() <= 1" }]);
    let inner = &mut new["items"]["x-kubernetes-validations"];
    inner
        .as_array_mut()
        .unwrap()
        .push(json!({ "rule": "self.kind != 'Cool' || has(self.cool)" }));

    let changes = between(&crd(&old), &crd(&new));
    let witnesses = changes.into_iter().map(|it| it.witness.unwrap().value);
    let fire = json!({ "kind": "Fire", "fire": {} });
    assert_eq!(
        Vec::from_iter(witnesses),
        [json!([fire, fire]), json!({ "kind": "Cool" })]
    );
}

#[test]
fn one_value_less_in_a_long_list_is_found() {
    let listed = |count| {
        format!(
            "self.name in {:?}",
            Vec::from_iter((0..count).map(|n| format!("v{n}")))
        )
    };
    let witness = edit(&listed(200), &listed(199)).witness.unwrap();
    assert_eq!(witness.value, json!({ "name": "v199" }));
    assert_eq!(edit(&listed(199), &listed(200)).grade, Grade::Safe);
}

#[test]
fn several_edited_rules_are_paired_and_keep_their_acknowledgements() {
    let old = with_rules(&["self.low < 5", "self.name != 'a'", "has(self.mode)"]);
    let new = with_rules(&["!has(self.name) || self.name != 'a'", "self.low < 3"]);
    let mut changes = between(&old, &new);
    let expected = [
        "Safe v1 spec rule: self.name != 'a' -> !has(self.name) || self.name != 'a'",
        "Breaking v1 spec rule: self.low < 5 -> self.low < 3",
        "Safe v1 spec rule removed: has(self.mode)",
    ];
    assert_eq!(lines(&changes), expected);

    // As the first release, which paired neither, had them printed.
    let entry = |rule| {
        let change = format!("rule added: {rule}");
        json!({ "kind": "Thing.example.com", "version": "v1", "field": "spec", "change": change, "reason": "r" })
    };
    let entries = ["self.low < 3", "!has(self.name) || self.name != 'a'"].map(entry);
    let file = json!({ "acknowledged": entries }).to_string();
    let stale = Acknowledgements::read("a", file)
        .unwrap()
        .apply(&mut changes);
    assert_eq!(stale, []);
    assert!(!changes.iter().any(Change::blocks));
}
