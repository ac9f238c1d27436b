//! A schema in plain words, the same in the contract, the reference, editors and examples.
//!
//! This is shared with the generator and the command, and is not public API.

use kindsmith::model::{Definition, ListType, MapType, Node, Rule, Type};
use serde_json::Value;

/// Such as `list of string`.
pub fn type_name(node: &Node) -> String {
    match non_null_type_name(node) {
        Some(name) if node.nullable => format!("{name} or null"),
        Some(name) => name,
        None => "any".to_owned(),
    }
}

fn non_null_type_name(node: &Node) -> Option<String> {
    if node.int_or_string {
        return Some("integer or string".to_owned());
    }
    if node.embedded_resource {
        return Some("Kubernetes object".to_owned());
    }
    Some(match (node.ty.as_ref()?, node.element()) {
        (Type::Array, Some(item)) if node.list_type == Some(ListType::Set) => {
            format!("set of {}", type_name(item))
        }
        (Type::Array, Some(item)) => format!("list of {}", type_name(item)),
        (Type::Object, Some(values)) => format!("map of {}", type_name(values)),
        (ty, _) => ty.to_string(),
    })
}

/// A field's path as it is typed for `kubectl explain`: without the marks for lists and maps.
pub fn kubectl_path(path: &str) -> String {
    path.replace("[]", "").replace(".*", "")
}

/// The node's bounds as phrases, and `immutable` if it is.
pub fn constraints(node: &Node) -> Vec<String> {
    let mut phrases = bounds(node);
    if node.notes.immutable {
        phrases.push("immutable".to_owned());
    }
    phrases
}

/// A node's doc comment or, in a definition that was read from a file, its description.
pub(crate) fn doc(node: &Node) -> &str {
    if let Some(doc) = &node.notes.doc {
        return doc;
    }
    let is_derived = node.notes.origins.site().is_some();
    if is_derived {
        return "";
    }
    node.description.as_deref().unwrap_or_default()
}

/// What a value must be besides its type, one phrase each, with code in backticks. Enum values and
/// rules are not included.
pub(crate) fn bounds(node: &Node) -> Vec<String> {
    let mut phrases = Vec::new();
    phrases.extend(range(node));
    if let Some(factor) = node.multiple_of {
        phrases.push(format!("a multiple of {factor}"));
    }
    phrases.extend(count(
        node.min_length,
        node.max_length,
        "character",
        "characters",
    ));
    phrases.extend(count(node.min_items, node.max_items, "item", "items"));
    phrases.extend(count(
        node.min_properties,
        node.max_properties,
        "entry",
        "entries",
    ));

    if let Some(format) = &node.format
        && !is_number(node)
    {
        phrases.push(format!("format {}", code(format)));
    }
    if let Some(pattern) = &node.pattern {
        phrases.push(format!("matches {}", code(pattern)));
    }

    if !node.list_map_keys.is_empty() {
        let keys: Vec<_> = node.list_map_keys.iter().map(|key| code(key)).collect();
        phrases.push(format!("unique by {}", keys.join(" and ")));
    }
    if node.map_type == Some(MapType::Atomic) {
        phrases.push("replaced whole on apply".to_owned());
    }
    if node.preserves_unknown_fields() && node.is(Type::Object) {
        phrases.push("any fields".to_owned());
    }

    // The `anyOf` of an int-or-string only repeats its type.
    if !node.int_or_string {
        phrases.extend(choice("any of", &node.any_of));
    }
    phrases.extend(choice("exactly one of", &node.one_of));
    if let Some(branch) = &node.not {
        phrases.push(format!("not ({})", describe_branch(branch)));
    }
    phrases.extend(node.all_of.iter().map(describe_branch));
    phrases
}

/// A rule's message, or what can be said without one.
pub fn rule_message(rule: &Rule) -> String {
    rule.message
        .clone()
        .unwrap_or_else(|| format!("must satisfy {}", code(&rule.rule)))
}

/// The rules that [`constraints`] does not already describe.
pub fn written_rules(node: &Node) -> impl Iterator<Item = &Rule> {
    node.rules.iter().filter(|rule| !rule.notes.from_immutable)
}

/// What an enum's `value` means, on one line; empty if it has no doc comment.
pub fn value_meaning(node: &Node, value: &Value) -> String {
    let mut sentences = Vec::new();
    for note in node.notes.values.iter().filter(|note| *value == note.value) {
        sentences.extend(note.doc.clone());
        sentences.extend(note.deprecated.as_deref().map(deprecation));
    }
    one_line(&sentences.join(" "))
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
    let Some(stored) = kind.storage_version() else {
        return String::new();
    };
    if let Some(declared) = &stored.notes.facts.summary {
        return declared.clone();
    }
    let description = stored.schema.as_ref().map_or("", doc);
    first_sentence(&first_paragraph(description)).to_owned()
}

/// Up to the first full stop that a capital letter follows, so that `e.g. this` ends nothing.
fn first_sentence(paragraph: &str) -> &str {
    for (stop, _) in paragraph.match_indices(". ") {
        if paragraph[stop + 2..].starts_with(char::is_uppercase) {
            return &paragraph[..=stop];
        }
    }
    paragraph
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
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let mut lines: Vec<String> = Vec::new();
    for word in words.filter(|word| !word.is_empty()) {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < width => line.extend([" ", word]),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

/// A value as it can be written in YAML, on one line.
pub fn literal(value: &Value) -> String {
    if let Some(text) = value.as_str()
        && let Ok(yaml) = kindsmith_yaml::to_string(text)
        && !yaml.trim_end().contains('\n')
    {
        return yaml.trim_end().to_owned();
    }
    value.to_string()
}

/// `text` as a Markdown code span, on one line.
pub fn code(text: &str) -> String {
    let lines: Vec<_> = text.lines().map(str::trim_start).collect();
    let text = lines.join(" ");

    // The fence must be longer than any run of backticks inside it.
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let gap = if longest_run > 0 { " " } else { "" };
    format!("{fence}{gap}{text}{gap}{fence}")
}

fn is_number(node: &Node) -> bool {
    node.is(Type::Integer) || node.is(Type::Number)
}

/// Such as `1 to 10` or `above 0`. The limits of 32-bit types are left out, as nobody chose them.
fn range(node: &Node) -> Option<String> {
    let type_limits: [f64; 3] = [i32::MIN.into(), i32::MAX.into(), u32::MAX.into()];
    let minimum = node.minimum.filter(|limit| !type_limits.contains(limit));
    let maximum = node.maximum.filter(|limit| !type_limits.contains(limit));
    let is_inclusive = !node.exclusive_minimum && !node.exclusive_maximum;

    let above = if node.exclusive_minimum {
        "above"
    } else {
        "at least"
    };
    let below = if node.exclusive_maximum {
        "below"
    } else {
        "at most"
    };
    match (minimum, maximum) {
        // The list of allowed values says more.
        (Some(_), Some(_)) if is_inclusive && !node.allowed.is_empty() => None,
        (Some(minimum), Some(maximum)) if is_inclusive => Some(format!("{minimum} to {maximum}")),
        (Some(minimum), Some(maximum)) => Some(format!("{above} {minimum} and {below} {maximum}")),
        (Some(minimum), None) => Some(format!("{above} {minimum}")),
        (None, Some(maximum)) => Some(format!("{below} {maximum}")),
        (None, None) => None,
    }
}

/// Such as `1 to 5 items`, where `one` and `many` are the noun's singular and plural.
fn count(least: Option<i64>, most: Option<i64>, one: &str, many: &str) -> Option<String> {
    let amount = match (least.filter(|&least| least > 0), most) {
        (Some(least), Some(most)) if least == most => format!("exactly {most}"),
        (Some(least), Some(most)) => format!("{least} to {most}"),
        (Some(least), None) => format!("at least {least}"),
        (None, Some(most)) => format!("at most {most}"),
        (None, None) => return None,
    };
    let noun = if most.or(least) == Some(1) { one } else { many };
    Some(format!("{amount} {noun}"))
}

/// `lead`, followed by each of `branches` in brackets; nothing if there are none.
fn choice(lead: &str, branches: &[Node]) -> Option<String> {
    if branches.is_empty() {
        return None;
    }
    let branches: Vec<_> = branches
        .iter()
        .map(|branch| format!("({})", describe_branch(branch)))
        .collect();
    Some(format!("{lead} {}", branches.join(", ")))
}

/// All that a branch of `anyOf`, `oneOf`, `allOf` or `not` demands.
fn describe_branch(branch: &Node) -> String {
    let mut phrases = constraints(branch);
    if !branch.allowed.is_empty() {
        let values = branch.allowed.iter().map(|value| code(&literal(value)));
        phrases.push(values.collect::<Vec<_>>().join(" or "));
    }
    for name in &branch.required {
        phrases.push(format!("has {}", code(name)));
    }
    for (name, field) in &branch.properties {
        phrases.push(format!("{}: {}", code(name), describe_branch(field)));
    }
    if let Some(item) = branch.item() {
        phrases.push(format!("each item: {}", describe_branch(item)));
    }
    phrases.join(", ")
}
