//! `at`: attributes for a place inside a type, which may be someone else's.

use std::mem::take;

use super::Annotated;
use crate::derive::{Options, Site};
use crate::diagnostic::did_you_mean;
use crate::model::Node;

/// The most fields that a hint lists.
const LISTED_FIELDS: usize = 12;

enum Step {
    Field(String),
    /// Into each item of a list, or each value of a map.
    Element,
}

/// Why a path leads to nothing.
struct DeadEnd {
    problem: String,
    hint: String,
}

impl Annotated<'_> {
    pub fn at(mut self, site: Site, path: &str, keys: Options<Self>) -> Self {
        let steps = match resolve(&self.node, path) {
            Ok(steps) => steps,
            Err(_) if self.cx.gates.any_closed() => return self,
            Err(DeadEnd { problem, hint }) => {
                return self.refuse(site, format!("`{path}` leads to nothing: {problem}"), &hint);
            }
        };
        let Some((last, leading)) = steps.split_last() else {
            let hint = "name a place inside the type, or put these keys outside `at`";
            return self.refuse(site, "the path is empty", hint);
        };

        let cx = self.cx;
        let Some(parent) = descend(&mut self.node, leading, site) else {
            return self;
        };
        let Some(target) = descend(parent, std::slice::from_ref(last), site) else {
            return self;
        };
        let had_default = target.default.is_some();
        *target = keys(Annotated::new(cx, site, take(target), &[])).done();
        let is_required = target.notes.rust.required;
        let gained_default = target.default.is_some() && !had_default;

        match last {
            Step::Field(name) if is_required && !parent.requires(name) => {
                parent.required.push(name.clone());
            }
            Step::Field(name) if gained_default && !is_required => {
                parent.required.retain(|required| required != name);
            }
            Step::Element if is_required => {
                let message = "`required` applies to a field, not to an item or a value";
                return self.refuse(site, message, "bound the list or map with `length = 1..`");
            }
            _ => {}
        }
        self
    }
}

/// The node that `steps` lead to. Each node on the way remembers that it has been changed.
fn descend<'a>(mut node: &'a mut Node, steps: &[Step], site: Site) -> Option<&'a mut Node> {
    node.notes.origins.record("at", site);
    for step in steps {
        node = match step {
            Step::Field(name) => node.properties.get_mut(name)?,
            Step::Element => node.element_mut()?,
        };
        node.notes.origins.record("at", site);
    }
    Some(node)
}

fn resolve(mut node: &Node, path: &str) -> Result<Vec<Step>, DeadEnd> {
    let mut steps = Vec::new();
    let mut rest = path;
    while !rest.is_empty() {
        let walked = &path[..path.len() - rest.len()];
        let (step, inner, after) =
            first_step(node, rest).ok_or_else(|| dead_end(node, walked, rest))?;
        steps.push(step);
        node = inner;
        rest = after;
    }
    Ok(steps)
}

/// The step that `path` starts with, the node that it leads to, and the rest of the path.
fn first_step<'n, 'p>(node: &'n Node, path: &'p str) -> Option<(Step, &'n Node, &'p str)> {
    if let Some(after) = path.strip_prefix("[]") {
        return Some((Step::Element, node.item()?, after));
    }
    if let Some(after) = path.strip_prefix("{}") {
        return Some((Step::Element, node.map_values()?, after));
    }

    // A name can hold dots, so the longest one that fits is meant.
    let path = path.strip_prefix('.').unwrap_or(path);
    let is_whole_name = |name: &str| {
        let after = path.strip_prefix(name);
        after.is_some_and(|after| after.is_empty() || after.starts_with(['.', '[', '{']))
    };
    let fitting = node
        .properties
        .iter()
        .filter(|(name, _)| is_whole_name(name));
    let (name, field) = fitting.max_by_key(|(name, _)| name.len())?;
    Some((Step::Field(name.clone()), field, &path[name.len()..]))
}

/// Explains why `rest` has no first step at `node`, which `walked` leads to.
fn dead_end(node: &Node, walked: &str, rest: &str) -> DeadEnd {
    let subject = match walked {
        "" => "this".to_owned(),
        _ => format!("`{walked}`"),
    };
    let is_what = format!("{subject} is {}", node.type_in_words());
    let name = rest.trim_start_matches('.').split(['.', '[', '{']).next();
    let name = name.unwrap_or_default();

    let (problem, hint) = if node.item().is_some() {
        (is_what, format!("write `{walked}[]` for each item"))
    } else if node.map_values().is_some() {
        let hint =
            format!("write `{walked}{{}}` for each value; for one key, use a rule on the map");
        (is_what, hint)
    } else if node.properties.is_empty() {
        (is_what, "end the path there".to_owned())
    } else if name.is_empty() {
        (is_what, field_hint(node, name))
    } else {
        let problem = format!("{subject} has no field `{name}`");
        (problem, field_hint(node, name))
    };
    DeadEnd { problem, hint }
}

fn field_hint(object: &Node, wrong: &str) -> String {
    let names: Vec<_> = object.properties.keys().map(String::as_str).collect();
    did_you_mean(wrong, names.iter().copied()).unwrap_or_else(|| {
        let listed = &names[..names.len().min(LISTED_FIELDS)];
        let more = if listed.len() < names.len() {
            ", and more"
        } else {
            ""
        };
        format!("the fields are `{}`{more}", listed.join("`, `"))
    })
}
