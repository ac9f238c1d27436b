//! Over random edits: whatever turns an accepted object into a refused one is never graded safe.

use kindsmith_tests::yaml;
use kindsmith_validate::compat::Grade;
use kindsmith_validate::{Validator, definition};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Value, json};

use super::{between, crd, lines};

const EDITS: usize = 1500;
const OBJECTS: usize = 40;

/// For each type, the keywords to choose from, each with its possible values.
const KEYWORDS: &str = r#"
any:
  nullable: [true]
integer: &numbers
  minimum: [-1, 0, 1, 1.5, 3]
  maximum: [1, 2, 2.5, 4]
  exclusiveMinimum: [true]
  exclusiveMaximum: [true]
  multipleOf: [0.5, 1, 2, 4]
  enum: [[1], [1, 2], [0, 2, 4]]
  default: [1, 2]
  anyOf: [[{minimum: 3}], [{minimum: 3}, {maximum: 1}]]
  not: [{minimum: 2}, {minimum: 3}]
  type: [integer, number]
  x-kubernetes-validations: [[{rule: self < 3}], [{rule: self <= 3}], [{rule: self > 0 && self < 3}], [{rule: self < 2 || self > 3}]]
number: *numbers
string:
  minLength: [0, 1, 2]
  maxLength: [1, 2, 3]
  pattern: [^a, '^[ab]*$', b$, '^[ab]$', '^[a-c]{1,2}$', '']
  format: [hostname, date, other]
  enum: [[a], [a, b], [a, ab, abc]]
  default: [a, b]
  x-kubernetes-validations: [[{rule: self != 'a'}], [{rule: "self in ['a', 'b']"}], [{rule: size(self) < 2}], [{rule: size(self) < 3}], [{rule: self.startsWith('a')}]]
array:
  minItems: [0, 1, 2]
  maxItems: [1, 2]
  x-kubernetes-list-type: [atomic, set]
  x-kubernetes-validations: [[{rule: size(self) != 1}], [{rule: "self.all(x, has(x.a))"}], [{rule: "self.all(x, !has(x.c))"}]]
object:
  required: [[a], [b], [a, b], [c]]
  minProperties: [1, 2]
  maxProperties: [1, 2]
  default: [{}]
  x-kubernetes-preserve-unknown-fields: [true]
  oneOf: [[{required: [a]}, {required: [b]}], [{required: [a]}, {required: [c]}]]
  x-kubernetes-validations:
  - [{rule: has(self.a)}]
  - [{rule: has(self.a) != has(self.b)}]
  - [{rule: has(self.a) || has(self.c)}]
  - [{rule: "!has(self.c) || has(self.a)"}]
  - [{rule: "!has(self.a) || self.a > 1"}]
  - [{rule: "!has(self.b) || self.b == 'a'"}]
  - [{rule: "!has(self.a) || !has(self.a.c)"}]
  - [{rule: "!has(self.a.c)"}]
  - [{rule: "(has(self.a) ? 1 : 0) + (has(self.b) ? 1 : 0) + (has(self.c) ? 1 : 0) <= 1"}]
"#;

struct Dice {
    rng: TestRng,
    keywords: Value,
}

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.rng.next_u32() as usize % limit
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn schema(&mut self, depth: usize) -> Value {
        let types = ["integer", "number", "string", "array", "object", "map"];
        let mut node = match self.pick(&types[..if depth == 0 { 3 } else { 6 }]) {
            "array" => json!({ "type": "array", "maxItems": 3, "items": self.schema(depth - 1) }),
            "map" => json!({ "type": "object", "additionalProperties": self.schema(depth - 1) }),
            "object" => self.object(depth - 1),
            scalar => json!({ "type": scalar }),
        };
        (0..self.below(3)).for_each(|_| self.edit_keyword(&mut node));
        node
    }

    fn object(&mut self, depth: usize) -> Value {
        json!({ "type": "object", "properties": { "a": self.schema(depth), "b": self.schema(depth) } })
    }

    fn edit_keyword(&mut self, node: &mut Value) {
        let groups = ["any", node["type"].as_str().unwrap()]
            .map(|group| self.keywords[group].as_object().unwrap().clone());
        let (keyword, values) = self.pick(&groups.into_iter().flatten().collect::<Vec<_>>());
        let node = node.as_object_mut().unwrap();
        if keyword == "type" || node.remove(&keyword).is_none() || self.below(2) == 0 {
            node.insert(keyword, self.pick(values.as_array().unwrap()));
        }
    }

    fn edit(&mut self, node: &mut Value) {
        let inner = self.pick(&[
            "/properties/a",
            "/properties/b",
            "/items",
            "/additionalProperties",
        ]);
        match (self.below(8), node.pointer_mut(inner)) {
            (0, Some(inner)) => *inner = self.schema(1),
            (1..=6, Some(inner)) => self.edit(inner),
            (roll, _) => {
                if let Some(fields) = node.get_mut("properties").filter(|_| roll < 3) {
                    fields["c"] = self.schema(0);
                }
                self.edit_keyword(node);
            }
        }
    }

    fn value(&mut self, node: &Value) -> Value {
        match node["type"].as_str().filter(|_| self.below(12) > 0) {
            Some("integer") => self.pick(&[-2, -1, 0, 1, 2, 3, 4, 5]).into(),
            Some("number") => self.pick(&[
                json!(0),
                json!(0.5),
                json!(1),
                json!(1.25),
                json!(2),
                json!(2.25),
                json!(4),
            ]),
            Some("string") => self.pick(&["", "a", "b", "ab", "abc", "2024-05-01"]).into(),
            Some("array") => (0..self.below(4))
                .map(|_| self.value(&node["items"]))
                .collect(),
            Some(_) => {
                let keys = self.pick(&[
                    &[][..],
                    &["a"],
                    &["b"],
                    &["a", "b"],
                    &["a", "b"],
                    &["a", "c"],
                ]);
                keys.iter()
                    .map(|&key| {
                        (
                            key,
                            self.value(
                                node.get("additionalProperties")
                                    .unwrap_or(&node["properties"][key]),
                            ),
                        )
                    })
                    .collect()
            }
            None => self.pick(&[Value::Null, Value::Null, json!(7)]),
        }
    }

    /// A schema made by `make` that the server would install.
    fn installable(&mut self, make: impl Fn(&mut Self) -> Value) -> Value {
        let mut schemas = std::iter::repeat_with(|| make(self));
        schemas
            .find(|spec| !definition::lint(&crd(spec)).iter().any(|it| it.is_error()))
            .unwrap()
    }
}

#[test]
fn an_edit_that_refuses_an_accepted_object_is_never_safe() {
    let mut dice = Dice {
        rng: TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]),
        keywords: yaml(KEYWORDS),
    };
    let (mut broken, mut safe) = (0, 0);
    for _ in 0..EDITS {
        let old = dice.installable(|dice| dice.object(1));
        let new = dice.installable(|dice| {
            let mut new = old.clone();
            dice.edit(&mut new);
            new
        });
        let changes = between(&crd(&old), &crd(&new));
        let is_safe = changes.iter().all(|change| change.grade == Grade::Safe);
        let [before, after] =
            [&old, &new].map(|spec| Validator::new(definition::parse(&crd(spec)).unwrap()));
        let mut objects = (0..OBJECTS).map(|_| {
            json!({ "apiVersion": "example.com/v1", "kind": "Thing", "metadata": { "name": "a" }, "spec": dice.value(&old) })
        });
        let victim = objects.find(|object| {
            before.create(object.clone()).is_valid() && !after.create(object.clone()).is_valid()
        });
        if let Some(victim) = &victim {
            assert!(
                !is_safe,
                "{old}\n{new}\nrefuses {}, but: {:?}",
                victim["spec"],
                lines(&changes)
            );
        }
        broken += usize::from(victim.is_some());
        safe += usize::from(is_safe && !changes.is_empty());
    }
    assert!(
        broken > EDITS / 5 && safe > EDITS / 10,
        "only {broken} edits broke an object, and {safe} were safe"
    );
}
