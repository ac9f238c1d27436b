//! A schema in plain words, the same in the contract, the reference, editors and example manifests.
//!
//! This is shared with the generator, and is no public API.

use kindsmith::model::{Definition, ListType, MapType, Node, Rule, Type};
use serde_json::Value;

/// Such as `list of string`.
pub fn type_name(node: &Node) -> String {
    let name = match (&node.ty, node.element()) {
        _ if node.int_or_string => "integer or string".to_owned(),
        _ if node.embedded_resource => "Kubernetes object".to_owned(),
        (Some(Type::Array), Some(item)) if node.list_type == Some(ListType::Set) => {
            format!("set of {}", type_name(item))
        }
        (Some(Type::Array), Some(item)) => format!("list of {}", type_name(item)),
        (Some(Type::Object), Some(values)) => format!("map of {}", type_name(values)),
        (Some(ty), _) => ty.to_string(),
        (None, _) => return "any".to_owned(),
    };
    if node.nullable {
        format!("{name} or null")
    } else {
        name
    }
}

/// [`bounds`], and whether the value is immutable.
pub fn constraints(node: &Node) -> Vec<String> {
    bounds(node)
        .into_iter()
        .chain(node.notes.immutable.then(|| "immutable".to_owned()))
        .collect()
}

/// A node's own text: in a definition that was read, its description.
pub(crate) fn doc(node: &Node) -> &str {
    let is_derived = node.notes.origins.site().is_some();
    node.notes
        .doc
        .as_deref()
        .or(node.description.as_deref().filter(|_| !is_derived))
        .unwrap_or_default()
}

/// What a value must be besides its type, one phrase each, with code in backticks. Enum values and
/// rules are told apart from these.
pub(crate) fn bounds(node: &Node) -> Vec<String> {
    let is_set = |flag: bool, phrase: &str| flag.then(|| phrase.to_owned());
    let keys: Vec<_> = node.list_map_keys.iter().map(|key| code(key)).collect();
    let own = [
        range(node),
        node.multiple_of
            .map(|factor| format!("a multiple of {factor}")),
        count(node.min_length, node.max_length, "character", "characters"),
        count(node.min_items, node.max_items, "item", "items"),
        count(node.min_properties, node.max_properties, "entry", "entries"),
        node.format
            .as_ref()
            .filter(|_| !is_number(node))
            .map(|format| format!("format {}", code(format))),
        node.pattern
            .as_ref()
            .map(|pattern| format!("matches {}", code(pattern))),
        is_set(
            !keys.is_empty(),
            &format!("unique by {}", keys.join(" and ")),
        ),
        is_set(
            node.map_type == Some(MapType::Atomic),
            "replaced whole on apply",
        ),
        is_set(
            node.preserves_unknown_fields() && node.is(Type::Object),
            "any fields",
        ),
        choice("any of", &node.any_of).filter(|_| !node.int_or_string),
        choice("exactly one of", &node.one_of),
        node.not
            .as_deref()
            .map(|branch| format!("not ({})", branch_words(branch))),
    ];
    own.into_iter()
        .flatten()
        .chain(node.all_of.iter().map(branch_words))
        .collect()
}

/// A rule's message, or what can be said without one.
pub fn rule_message(rule: &Rule) -> String {
    rule.message
        .clone()
        .unwrap_or_else(|| format!("must satisfy {}", code(&rule.rule)))
}

/// The rules that [`constraints`] does not tell already.
pub fn written_rules(node: &Node) -> impl Iterator<Item = &Rule> {
    node.rules.iter().filter(|rule| !rule.notes.from_immutable)
}

/// What an enum's `value` means, on one line; empty where nobody said.
pub fn value_meaning(node: &Node, value: &Value) -> String {
    let notes = node.notes.values.iter().filter(|note| *value == note.value);
    let sentences = notes.flat_map(|note| {
        note.doc
            .clone()
            .into_iter()
            .chain(note.deprecated.as_deref().map(deprecation))
    });
    one_line(&sentences.collect::<Vec<_>>().join(" "))
}

/// The sentence for a deprecation's `note`, which may be empty.
pub fn deprecation(note: &str) -> String {
    if note.is_empty() {
        "Deprecated.".to_owned()
    } else {
        format!("Deprecated: {note}")
    }
}

/// The kind's declared summary, or else the first sentence of its description.
pub fn summary(kind: &Definition) -> String {
    let stored = kind.storage_version();
    if let Some(declared) = stored.and_then(|version| version.notes.facts.summary.clone()) {
        return declared;
    }
    let paragraph = first_paragraph(
        stored
            .and_then(|version| version.schema.as_ref())
            .map_or("", doc),
    );
    let mut ends = paragraph.match_indices(". ").map(|(dot, _)| dot + 1);
    let end = ends.find(|&end| paragraph[end + 1..].starts_with(char::is_uppercase));
    paragraph[..end.unwrap_or(paragraph.len())].to_owned()
}

/// The first paragraph of `text`, on one line.
pub fn first_paragraph(text: &str) -> String {
    one_line(text.split("\n\n").next().unwrap_or_default())
}

/// `text` with each run of white space as one space.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The words of `text` in lines of at most `width` bytes, where each word is shorter than that.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
    {
        match lines
            .last_mut()
            .filter(|line| line.len() + word.len() < width)
        {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}

/// A value as it can be written in YAML, on one line.
pub fn literal(value: &Value) -> String {
    let yaml = value
        .as_str()
        .and_then(|text| kindsmith_yaml::to_string(text).ok());
    yaml.map(|yaml| yaml.trim_end().to_owned())
        .filter(|yaml| !yaml.contains('\n'))
        .unwrap_or_else(|| value.to_string())
}

/// `text` as a Markdown code span, on one line.
pub fn code(text: &str) -> String {
    let text = text
        .lines()
        .map(str::trim_start)
        .collect::<Vec<_>>()
        .join(" ");
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, gap) = (
        "`".repeat(longest_run + 1),
        if longest_run > 0 { " " } else { "" },
    );
    format!("{fence}{gap}{text}{gap}{fence}")
}

fn is_number(node: &Node) -> bool {
    node.is(Type::Integer) || node.is(Type::Number)
}

/// The limits of 32-bit types are left out: they are no part of what the author meant.
fn range(node: &Node) -> Option<String> {
    let is_meant =
        |limit: &f64| ![i32::MIN.into(), i32::MAX.into(), u32::MAX.into()].contains(limit);
    let (minimum, maximum) = (node.minimum.filter(is_meant), node.maximum.filter(is_meant));
    if let (Some(minimum), Some(maximum), false, false) = (
        minimum,
        maximum,
        node.exclusive_minimum,
        node.exclusive_maximum,
    ) {
        return node
            .allowed
            .is_empty()
            .then(|| format!("{minimum} to {maximum}"));
    }
    let lower = minimum.map(|limit| {
        format!(
            "{} {limit}",
            if node.exclusive_minimum {
                "above"
            } else {
                "at least"
            }
        )
    });
    let upper = maximum.map(|limit| {
        format!(
            "{} {limit}",
            if node.exclusive_maximum {
                "below"
            } else {
                "at most"
            }
        )
    });
    lower
        .into_iter()
        .chain(upper)
        .reduce(|lower, upper| format!("{lower} and {upper}"))
}

fn count(least: Option<i64>, most: Option<i64>, one: &str, many: &str) -> Option<String> {
    let amount = match (least.filter(|&least| least > 0), most) {
        (Some(least), Some(most)) if least == most => format!("exactly {most}"),
        (Some(least), Some(most)) => format!("{least} to {most}"),
        (Some(least), None) => format!("at least {least}"),
        (None, Some(most)) => format!("at most {most}"),
        (None, None) => return None,
    };
    Some(format!(
        "{amount} {}",
        if most.or(least) == Some(1) { one } else { many }
    ))
}

fn choice(lead: &str, branches: &[Node]) -> Option<String> {
    let branches: Vec<_> = branches
        .iter()
        .map(|branch| format!("({})", branch_words(branch)))
        .collect();
    (!branches.is_empty()).then(|| format!("{lead} {}", branches.join(", ")))
}

fn branch_words(branch: &Node) -> String {
    let values: Vec<_> = branch
        .allowed
        .iter()
        .map(|value| code(&literal(value)))
        .collect();
    let phrases = constraints(branch)
        .into_iter()
        .chain((!values.is_empty()).then(|| values.join(" or ")))
        .chain(
            branch
                .required
                .iter()
                .map(|name| format!("has {}", code(name))),
        )
        .chain(
            branch
                .properties
                .iter()
                .map(|(name, field)| format!("{}: {}", code(name), branch_words(field))),
        )
        .chain(
            branch
                .item()
                .map(|item| format!("each item: {}", branch_words(item))),
        );
    phrases.collect::<Vec<_>>().join(", ")
}
