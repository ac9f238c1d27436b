//! The attributes to paste that bring a rule within its budget.

use kindsmith::diagnostic::{Diagnostic, Path, SizeLimit, Step};
use kindsmith::model::{Definition, Node};
use kindsmith_cel_syntax::unescape;

/// One step down a schema: how `at` spells it, and the node that it leads to.
#[derive(Clone)]
struct Hop<'a> {
    spelling: String,
    node: &'a Node,
}

/// The hint of `fault` followed by the attributes, if it proposes bounds.
pub(super) fn hint(definition: &Definition, fault: &Diagnostic) -> Option<String> {
    let fix = fault.cost_fix.as_deref()?;
    let to_rule = hops_to_rule(definition, &fault.path)?;

    let mut lines = vec![fault.hint.clone()?];
    if let Some(max_runs) = fix.max_runs {
        for (hops, limit) in enclosing_limits(&to_rule, max_runs) {
            lines.extend(attribute(hops, limit));
        }
    }
    for SizeLimit { steps, limit } in &fix.sizes {
        if let Some(hops) = followed(&to_rule, steps) {
            lines.extend(attribute(&hops, *limit));
        }
    }
    Some(lines.join("\n"))
}

/// The way from a version's root, which is the first hop, to the node that has the rule at `path`.
fn hops_to_rule<'a>(definition: &'a Definition, path: &Path) -> Option<Vec<Hop<'a>>> {
    let [
        _spec,
        _versions,
        Step::Index(index),
        _schema,
        _root,
        steps @ ..,
    ] = path.steps()
    else {
        return None;
    };
    let root = definition.spec.versions.get(*index)?.schema.as_ref()?;
    let mut hops = vec![Hop {
        spelling: String::new(),
        node: root,
    }];

    let mut steps = steps.iter();
    while let Some(Step::Key(keyword)) = steps.next() {
        let node = hops.last()?.node;
        hops.push(match (keyword.as_str(), steps.clone().next()) {
            ("properties", Some(Step::Key(name))) => {
                steps.next();
                into_field(node, name)?
            }
            ("items" | "additionalProperties", _) => into_element(node)?,
            _ => break,
        });
    }
    Some(hops)
}

/// `start`, followed by the `steps` of a CEL expression.
fn followed<'a>(start: &[Hop<'a>], steps: &[Option<String>]) -> Option<Vec<Hop<'a>>> {
    let mut hops = start.to_vec();
    for step in steps {
        let node = hops.last()?.node;
        hops.push(match step {
            // A name after a map is one of its keys.
            Some(name) if node.is_struct() => into_field(node, &unescape(name)?)?,
            _ => into_element(node)?,
        });
    }
    Some(hops)
}

fn into_field<'a>(object: &'a Node, name: &str) -> Option<Hop<'a>> {
    Some(Hop {
        spelling: format!(".{name}"),
        node: object.properties.get(name)?,
    })
}

fn into_element(container: &Node) -> Option<Hop<'_>> {
    let spelling = if container.item().is_some() {
        "[]"
    } else {
        "{}"
    };
    Some(Hop {
        spelling: spelling.to_owned(),
        node: container.element()?,
    })
}

/// Limits for the lists and maps around a rule, under which it runs at most `max_runs` times. Those
/// without a bound share what the others leave; if all have one, the largest is lowered.
fn enclosing_limits<'h, 'a>(to_rule: &'h [Hop<'a>], max_runs: u64) -> Vec<(&'h [Hop<'a>], u64)> {
    let bound = |hops: &[Hop]| {
        let node = hops.last()?.node;
        u64::try_from(node.max_items.or(node.max_properties)?).ok()
    };
    let containers = (1..to_rule.len())
        .map(|length| &to_rule[..length])
        .filter(|hops| hops.last().is_some_and(|hop| hop.node.element().is_some()));
    let (mut kept, mut limited): (Vec<_>, Vec<_>) =
        containers.partition(|hops| bound(hops).is_some());
    if limited.is_empty() {
        kept.sort_by_key(|hops| bound(hops));
        limited.extend(kept.pop());
    }

    let kept_runs = (kept.iter().filter_map(|hops| bound(hops))).fold(1, u64::saturating_mul);
    let runs_left = max_runs / kept_runs.max(1);
    let limit = (runs_left as f64).powf(1.0 / limited.len() as f64) as u64;
    if limit == 0 {
        return Vec::new();
    }
    limited.into_iter().map(|hops| (hops, limit)).collect()
}

/// The attribute that bounds the place at the end of `hops`, on the last Rust field on the way.
fn attribute(hops: &[Hop], limit: u64) -> Option<String> {
    let last_field = hops
        .iter()
        .rposition(|hop| hop.node.notes.rust_field().is_some())?;
    let field = hops[last_field].node.notes.rust_field()?;
    let inside: String = (hops[last_field + 1..].iter())
        .map(|hop| hop.spelling.as_str())
        .collect();

    let length = format!("length = ..={limit}");
    let keys = match inside.trim_start_matches('.') {
        "" => length,
        path => format!("at({path:?}, {length})"),
    };
    Some(format!("on the field `{field}`, write `#[schema({keys})]`"))
}
