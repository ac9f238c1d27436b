//! Looks for a write that the old rules of a node allow, and that one new rule refuses.

use std::collections::BTreeSet;
use std::rc::Rc;

use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith::model::{Additional, Items, Node, STANDARD_FIELDS, Type};
use serde_json::Value;

use super::parsed::ParsedRule;
use super::samples::{Fix, MAX_FIXES, Samples, error_count};
use super::variants::Variants;
use crate::compat::change::Witness;
use crate::compat::log::ChangeLog;
use crate::compat::witness::refusal;
use crate::{Release, ValueValidator, Verdict};

/// The random values that the rules of one node share, and the least and most that one rule gets.
const TRIES: usize = 10_000;
const MIN_TRIES: usize = 20;
const MAX_TRIES: usize = 2000;

/// Repairing a value takes as long as many tries.
const TRIES_PER_REPAIR: usize = 50;

/// Confirming a witness runs every rule of the node. This many runs are made in all.
const MAX_RULE_RUNS: usize = 4_000_000;

/// With more rules than this, they share witnesses where they can, to save those runs.
const MANY_RULES: usize = 32;

/// How many parts of a witness are taken out, in turn, to see whether it needs them.
const MAX_CUTS: usize = 80;

/// A value to create, or to write over an `old` one.
#[derive(Clone)]
struct Write {
    value: Value,
    old: Option<Value>,
}

impl Write {
    fn create(value: Value) -> Self {
        Self { value, old: None }
    }

    fn judged_by(&self, validator: &ValueValidator) -> Verdict {
        match &self.old {
            Some(old) => validator.update(self.value.clone(), old.clone()),
            None => validator.validate(self.value.clone()),
        }
    }
}

/// What the searches for all rules of one node share.
pub(super) struct Search<'a> {
    old: &'a Node,
    new: &'a Node,
    release: Release,
    judges: Judges,
    /// A value that the old node accepts, where one was found.
    base: Value,
    samples: Samples,
    /// The witness that was last confirmed.
    last: Option<Write>,
    tries: usize,
}

/// The whole old and new node.
struct Judges {
    old: ValueValidator,
    new: ValueValidator,
    rule_count: usize,
    rule_runs_left: usize,
}

impl Judges {
    /// How far the old node is from allowing `write`; `None` once the budget is spent.
    fn old_errors(&mut self, write: &Write) -> Option<usize> {
        self.rule_runs_left = self.rule_runs_left.checked_sub(self.rule_count)?;
        let stored = write.old.iter().map(|old| self.old.validate(old.clone()));
        let verdicts = stored.chain([write.judged_by(&self.old)]);
        Some(verdicts.map(|verdict| error_count(&verdict)).sum())
    }
}

impl<'a> Search<'a> {
    pub(super) fn new(
        old: &'a Node,
        new: &'a Node,
        old_rules: &[ParsedRule],
        release: Release,
    ) -> Self {
        let mut samples = Samples::default();
        let mut search = Self {
            old,
            new,
            release,
            judges: Judges {
                old: ValueValidator::on(old, release),
                new: ValueValidator::on(new, release),
                rule_count: old.rules.len() + new.rules.len(),
                rule_runs_left: MAX_RULE_RUNS,
            },
            base: samples.usual(old),
            samples,
            last: None,
            tries: (TRIES / new.rules.len().max(1)).clamp(MIN_TRIES, MAX_TRIES),
        };
        // Satisfying one rule may upset an earlier one.
        for _ in 0..3 {
            if search.judges.old.validate(search.base.clone()).is_valid() {
                break;
            }
            for rule in old_rules {
                search.satisfy(rule);
            }
        }
        search
    }

    /// Changes the base, if need be, so that it passes the old `rule`.
    fn satisfy(&mut self, rule: &ParsedRule) {
        let alone = ValueValidator::on(&with_only(self.old, rule), self.release);
        let passes = |value: &Value| alone.validate(value.clone()).is_valid();
        if passes(&self.base) {
            return;
        }
        let mut variants = Variants::new(&[rule], &mut self.samples);
        let simple = variants.simple(&self.base, self.old);
        let random = (0..self.tries).map_while(|_| variants.random(&self.base, self.old));
        if let Some(better) = simple.into_iter().chain(random).find(passes) {
            self.base = better;
        }
    }

    /// A witness of the new `rule`, which may have been edited from an `earlier` one.
    pub(super) fn witness(
        &mut self,
        log: &ChangeLog,
        rule: &ParsedRule,
        earlier: Option<&ParsedRule>,
    ) -> Option<Witness> {
        let mut trial = Trial {
            rule: ValueValidator::on(&with_only(self.new, rule), self.release),
            earlier: earlier
                .map(|earlier| ValueValidator::on(&with_only(self.old, earlier), self.release)),
            judges: &mut self.judges,
            fixes: self.samples.fixes(self.old),
            repairs_left: self.tries / TRIES_PER_REPAIR,
        };
        let witness = |write: &Write, trial: &Trial| {
            Some(Witness {
                field: log.field.clone(),
                refusal: refusal(&trial.failure(write)?),
                value: write.value.clone(),
                old_value: write.old.clone(),
            })
        };
        let mut rules: Vec<_> = [rule].into_iter().chain(earlier).collect();
        if self.new.rules.len() > MANY_RULES {
            if let Some(known) = self.last.as_ref().and_then(|last| witness(last, &trial)) {
                return Some(known);
            }
            // A value at the old limit is the likeliest to serve other rules too.
            rules.reverse();
        }

        let mut variants = Variants::new(&rules, &mut self.samples);
        let (base, node) = (&self.base, self.old);

        let as_write = |value, old: &Value| Write {
            value,
            old: rule.is_transition.then(|| old.clone()),
        };
        let simple = variants.simple(base, node);
        let mut simple = simple.into_iter().map(|value| as_write(value, base));
        let mut random = (0..self.tries).map_while(|turn| {
            let value = variants.random(base, node)?;
            if !rule.is_transition || (rule.runs_on_create_too() && turn % 4 == 0) {
                return Some(Write::create(value));
            }
            let mut edited = variants.edited(&value, node)?;
            if turn % 3 == 0 {
                edited = variants.edited(&edited, node)?;
            }
            Some(as_write(edited, &value))
        });

        let write = match simple.find(|write| trial.is_witness(write)) {
            Some(write) => write,
            None => {
                let write = random.find_map(|write| trial.repaired(write))?;
                trial.cut_down(write)
            }
        };
        witness(self.last.insert(write), &trial)
    }
}

/// Tells the witnesses of one rule. It asks the rule and its earlier form first, which is quick.
struct Trial<'a> {
    rule: ValueValidator,
    earlier: Option<ValueValidator>,
    judges: &'a mut Judges,
    fixes: Rc<[Fix]>,
    repairs_left: usize,
}

impl Trial<'_> {
    fn is_witness(&mut self, write: &Write) -> bool {
        self.old_errors(write) == Some(0) && !write.judged_by(&self.judges.new).is_valid()
    }

    /// How far the old node is from allowing `write`, if that tells the rule from its earlier form.
    fn old_errors(&mut self, write: &Write) -> Option<usize> {
        self.failure(write)?;
        let passes = |earlier: &ValueValidator| write.judged_by(earlier).is_valid();
        if !self.earlier.iter().all(passes) {
            return None;
        }
        self.judges.old_errors(write)
    }

    /// `write` as a witness, with what the other old rules need set or unset.
    fn repaired(&mut self, mut write: Write) -> Option<Write> {
        let mut errors = self.old_errors(&write)?;
        if errors > 0 {
            self.repairs_left = self.repairs_left.checked_sub(1)?;
        }
        for _ in 0..MAX_FIXES {
            if errors == 0 {
                break;
            }
            (errors, write) = self.fixes.clone().iter().find_map(|fix| {
                let mut fixed = write.clone();
                for value in [&mut fixed.value].into_iter().chain(&mut fixed.old) {
                    fix.apply(value);
                }
                let left = self.old_errors(&fixed).filter(|&left| left < errors)?;
                Some((left, fixed))
            })?;
        }
        self.is_witness(&write).then_some(write)
    }

    fn failure(&self, write: &Write) -> Option<Diagnostic> {
        let verdict = write.judged_by(&self.rule);
        // A rule that does not compile refuses every value, and a field of another type keeps it
        // from running. Neither says anything about the rule.
        let is_moot =
            |error: &Diagnostic| matches!(error.code, Code::InvalidRule | Code::RulesNotChecked);
        let is_moot = verdict.errors().any(is_moot);
        verdict.errors().next().filter(|_| !is_moot).cloned()
    }

    /// The witness `write` without the fields and items that it does not need.
    fn cut_down(&mut self, mut write: Write) -> Write {
        let mut pending = vec![String::new()];
        let mut cuts = 0;
        while let Some(parent) = pending.pop() {
            // Backwards, so that a cut moves no item that is yet to be tried.
            for key in keys_at(&write, &parent).iter().rev() {
                if cuts == MAX_CUTS {
                    return write;
                }
                cuts += 1;
                let mut smaller = write.clone();
                for value in [&mut smaller.value].into_iter().chain(&mut smaller.old) {
                    remove(value, &parent, key);
                }
                if self.is_witness(&smaller) {
                    write = smaller;
                }
            }
            let escaped = |key: &String| key.replace('~', "~0").replace('/', "~1");
            let kept = keys_at(&write, &parent);
            pending.extend(kept.iter().map(|key| format!("{parent}/{}", escaped(key))));
        }
        write
    }
}

/// The keys, or the first few positions, that either side of `write` has at `pointer`.
fn keys_at(write: &Write, pointer: &str) -> BTreeSet<String> {
    const POSITIONS: usize = 3;
    let mut keys = BTreeSet::new();
    for side in [&write.value].into_iter().chain(&write.old) {
        match side.pointer(pointer) {
            Some(Value::Object(entries)) => keys.extend(entries.keys().cloned()),
            Some(Value::Array(items)) => {
                keys.extend((0..items.len().min(POSITIONS)).map(|at| at.to_string()));
            }
            _ => {}
        }
    }
    keys
}

fn remove(value: &mut Value, pointer: &str, key: &str) {
    match (value.pointer_mut(pointer), key.parse::<usize>()) {
        (Some(Value::Object(entries)), _) => drop(entries.remove(key)),
        (Some(Value::Array(items)), Ok(position)) if position < items.len() => {
            items.remove(position);
        }
        _ => {}
    }
}

/// What `rule` needs of `node` to run, with no other check.
fn with_only(node: &Node, rule: &ParsedRule) -> Node {
    let mut bare = types_of(node, &rule.fields);
    bare.rules = vec![rule.rule.clone()];
    bare
}

/// `node` without its checks, and with only the `fields` of these names declared.
fn types_of(node: &Node, fields: &BTreeSet<String>) -> Node {
    let mut bare = Node::default();
    bare.ty.clone_from(&node.ty);
    bare.format.clone_from(&node.format);
    bare.default.clone_from(&node.default);
    bare.int_or_string = node.int_or_string;
    bare.nullable = node.nullable;
    bare.embedded_resource = node.embedded_resource;

    let inner = |inner| Box::new(types_of(inner, fields));
    if let Some(item) = node.item() {
        bare.items = Some(Items::Each(inner(item)));
    } else if let Some(values) = node.map_values() {
        bare.additional_properties = Some(Additional::Schema(inner(values)));
    } else if node.is_struct() || node.is_anything() {
        bare.preserve_unknown_fields = Some(true);
        let declared = fields.iter().filter_map(|name| {
            let field = node.properties.get(name)?;
            Some((name.clone(), types_of(field, fields)))
        });
        bare.properties = declared.collect();
    }
    bare
}

/// The `root` of the version that `log` is at, with the fields that every object has.
pub(super) fn as_whole_object(root: &Node, log: &ChangeLog) -> Node {
    let (kind, group) = log.kind.split_once('.').unwrap_or_default();
    let only = |text: String| {
        let mut node = Node::of(Type::String);
        node.allowed = vec![text.into()];
        node
    };
    let metadata = root.properties.get("metadata");
    let mut metadata = metadata.cloned().unwrap_or_else(|| Node::of(Type::Object));
    metadata.required = vec!["name".to_owned()];
    let name = metadata.properties.entry("name".to_owned());
    let name = name.or_insert_with(|| Node::of(Type::String));
    let mut subdomain = Node::default();
    subdomain.max_length = Some(253);
    subdomain.pattern = Some("^[a-z0-9]+([-.][a-z0-9]+)*$".to_owned());
    name.all_of.push(subdomain);
    let generate_name = metadata.properties.entry("generateName".to_owned());
    generate_name.or_insert_with(|| only("example-".to_owned()));

    let mut whole = root.clone();
    let api_version = format!("{group}/{}", log.version);
    let fields = [only(api_version), only(kind.to_owned()), metadata];
    for (name, field) in STANDARD_FIELDS.into_iter().zip(fields) {
        whole.properties.insert(name.to_owned(), field);
        whole.required.push(name.to_owned());
    }
    whole
}
