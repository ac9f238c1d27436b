//! Over random edits to random rules: no write that a "safe" edit refuses was allowed before, and
//! every witness is real.

use kindsmith_tests::yaml;
use kindsmith_validate::compat::Grade;
use kindsmith_validate::{Validator, definition};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Value, json};

use super::{between, crd};

const EDITS: usize = 500;
const WRITES: usize = 60;

const SCHEMA: &str = "
type: object
properties:
  i: {type: integer, minimum: 0}
  j: {type: integer, default: 1}
  r: {type: number}
  s: {type: string, maxLength: 3}
  e: {type: string, enum: [a, ab]}
  d: {type: string, format: duration}
  v: {x-kubernetes-int-or-string: true}
  l: {type: array, maxItems: 3, items: {type: string, pattern: '^[abc]*$'}}
  u: {type: array, nullable: true, items: {type: string}}
  m: {type: object, additionalProperties: {type: string}}
  o: {type: object, properties: {i: {type: integer}, s: {type: string}}}
  p: {type: array, items: {type: object, properties: {i: {type: integer}, s: {type: string}}}}
";

const VALUES: &str = "
i: [0, 1, 2, 3]
j: [-1, 1, 2]
r: [0.5, 1, 1.25, 2, 2.5]
s: ['', a, b, ab, ba, abc]
e: [a, ab]
d: [1s, 90s, 2m, 1h]
v: [1, 2, a, ab]
l: [[], [a], [b], [a, a], [a, ab], [c, b, '']]
u: [null, [], [a], [b, a]]
m: [{}, {a: b}, {ab: a, b: ''}]
o: [{}, {i: 1}, {s: a}, {i: 2, s: b}]
p: [[], [{}], [{i: 1}], [{i: 2, s: a}], [{s: b}, {i: 1, s: a}], [{i: 3}, {}]]
";

/// A word in capitals stands for one of its choices. The first choices of `RULE` have no `RULE`.
const GRAMMAR: &str = r#"
RULE:
- ATOM
- ATOM
- ( RULE LOGIC RULE )
- ( RULE LOGIC RULE )
- NOT ( RULE )
- '( RULE ? RULE : RULE )'
ATOM:
- NOT has( FIELD )
- NUMBER ORDER INTEGER
- INTEGER ORDER NUMBER
- NUMBER ORDER NUMBER
- self.r ORDER FRACTION
- self.d ORDER duration( DURATION )
- NOT ( TEXT TEST )
- NOT ( TEXT TEST )
- NOT LIST . LOOP (x, NOT (x TEST ))
- NOT LIST . LOOP (x, x TEST LOGIC ATOM )
- NOT self.p. LOOP (y, ITEM LOGIC ITEM )
- NOT self.l. LOOP (x, self.p. LOOP (y, y.s EQUAL x))
- '[ NOT has( FIELD ), has( FIELD )].filter(x, x).size() ORDER INTEGER'
- '(has(self.i) ? self.i : INTEGER ) ORDER INTEGER'
- CHANGE
CHANGE:
- self EQUAL oldSelf
- self.o EQUAL oldSelf.o
- self.o.s EQUAL oldSelf.o.s
- has(self.o.i) EQUAL has(oldSelf.o.i)
- self.i ORDER oldSelf.i
- oldSelf.o.s TEST
ITEM: ['NOT has(y.i)', 'NOT has(y.s)', y.i ORDER INTEGER, y.s TEST]
TEST: [EQUAL WORD, 'in [ WORD , WORD ]', .matches( PATTERN ), . AFFIX ( WORD ), .size() ORDER INTEGER]
FIELD: [self.i, self.j, self.s, self.o, self.o.s, self.l, self.u, self.m.a]
NUMBER: [self.i, self.j, self.v, self.o.i, size(self.l), size(self.s)]
TEXT: [self.s, self.e, self.v, self.o.s, self.m.a]
LIST: [self.l, self.u, self.m]
LOOP: [all, exists, exists_one]
LOGIC: ['&&', '||']
NOT: ['!', '!!', '!!']
ORDER: ['<', '<=', '>', '>=', '==', '!=']
EQUAL: ['==', '!=']
INTEGER: ['0', '1', '2']
FRACTION: ['1.0', '1.25', '1.5']
DURATION: ["'1m'", "'90s'", "'1h'"]
WORD: ["'a'", "'b'", "'ab'"]
PATTERN: ["'^a'", "'^[ab]+$'", "'b'", "'^.?$'"]
AFFIX: [startsWith, endsWith, contains]
"#;

/// A choice that was made for a word of the grammar.
#[derive(Clone)]
struct Phrase {
    word: String,
    parts: Vec<Phrase>,
}

impl Phrase {
    fn text(&self) -> String {
        if self.parts.is_empty() {
            return self.word.clone();
        }
        Vec::from_iter(self.parts.iter().map(Self::text)).join(" ")
    }
}

struct Dice {
    rng: TestRng,
    grammar: Value,
    values: Value,
}

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.rng.next_u32() as usize % limit
    }

    fn phrase(&mut self, word: &str, depth: usize) -> Phrase {
        let mut parts = Vec::new();
        if let Some(choices) = self.grammar[word].as_array().cloned() {
            let is_too_deep = word == "RULE" && depth > 1;
            let choice = &choices[self.below(if is_too_deep { 1 } else { choices.len() })];
            for part in choice.as_str().unwrap().split(' ') {
                parts.push(self.phrase(part, depth + 1));
            }
        }
        let word = word.to_owned();
        Phrase { word, parts }
    }

    /// Makes one choice anew, mostly a small one.
    fn edit(&mut self, phrase: &mut Phrase) {
        let parts = phrase.parts.iter_mut();
        let mut choices: Vec<_> = parts.filter(|part| !part.parts.is_empty()).collect();
        if choices.is_empty() || self.below(10) == 0 {
            *phrase = self.phrase(&phrase.word, 1);
        } else {
            let position = self.below(choices.len());
            self.edit(choices[position]);
        }
    }

    /// `spec` with `count` fields set or unset anew.
    fn changed(&mut self, spec: &Value, count: usize) -> Value {
        let mut spec = spec.clone();
        let fields = Vec::from_iter(self.values.as_object().unwrap().clone());
        for _ in 0..count {
            let (name, values) = &fields[self.below(fields.len())];
            match values.get(self.below(values.as_array().unwrap().len() + 1)) {
                Some(value) => spec[name] = value.clone(),
                None => drop(spec.as_object_mut().unwrap().remove(name)),
            }
        }
        spec
    }
}

fn allows(validator: &Validator, spec: &Value, old: Option<&Value>) -> bool {
    let object = |spec: &Value| json!({ "apiVersion": "example.com/v1", "kind": "Thing", "metadata": { "name": "a" }, "spec": spec });
    match old {
        Some(old) => validator.update(object(spec), object(old)).is_valid(),
        None => validator.create(object(spec)).is_valid(),
    }
}

#[test]
fn a_proof_is_never_wrong_and_a_witness_always_right() {
    let mut dice = Dice {
        rng: TestRng::from_seed(RngAlgorithm::ChaCha, &[11; 32]),
        grammar: yaml(GRAMMAR),
        values: yaml(VALUES),
    };
    let schema = yaml(SCHEMA);
    let with_rule = |rule: &str| {
        let mut spec = schema.clone();
        spec["x-kubernetes-validations"] = json!([{ "rule": rule }]);
        crd(&spec)
    };

    let (mut safe, mut breaking, mut undecided) = (0, 0, 0);
    for _ in 0..EDITS {
        let mut phrase = dice.phrase("RULE", 0);
        let old_rule = phrase.text();
        while phrase.text() == old_rule {
            dice.edit(&mut phrase);
        }
        let edit = format!("{old_rule}\n{}", phrase.text());
        let [old, new] = [with_rule(&old_rule), with_rule(&phrase.text())];
        let [before, after] = [&old, &new].map(|it| Validator::new(definition::parse(it).unwrap()));
        let is_broken = |spec: &Value, old: Option<&Value>| {
            allows(&before, spec, old)
                && old.is_none_or(|old| allows(&before, old, None))
                && !allows(&after, spec, old)
        };

        let change = between(&old, &new).remove(0);
        match (change.grade, change.witness) {
            (Grade::Safe, _) => safe += 1,
            (Grade::Breaking, witness) => {
                let witness = witness.expect("only a witness makes a rule breaking");
                assert!(
                    is_broken(&witness.value, witness.old_value.as_ref()),
                    "{edit}"
                );
                breaking += 1;
                continue;
            }
            (Grade::NeedsReview, _) => {
                undecided += 1;
                continue;
            }
        }
        for _ in 0..WRITES {
            let stored = dice.changed(&json!({}), 20);
            assert!(!is_broken(&stored, None), "{edit}\nrefuses {stored}");
            if edit.contains("oldSelf") {
                let spec = dice.changed(&stored, 3);
                assert!(
                    !is_broken(&spec, Some(&stored)),
                    "{edit}\nrefuses {stored} to {spec}"
                );
            }
        }
    }
    assert!(
        safe > EDITS / 6 && breaking > EDITS / 2 && undecided < EDITS / 10,
        "{safe} safe, {breaking} breaking, {undecided} undecided"
    );
}
