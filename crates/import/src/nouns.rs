//! What the name of a type says about its values.

use crate::words::{is_among, pascal_case, singular, words};

/// Words that say too little without the word before them.
const VAGUE: &str = "\
    Action Config Configuration Data Entry Format Id Info Item Items Key Kind Level List Method \
    Mode Name Options Policy Ref Reference Settings Source Spec State Status Strategy Template \
    Type Value";

/// What follows one of these is not what the name names: `afterFiring` is no firing.
const PREPOSITIONS: &str = "\
    After Before By During For From If In No Not Of On Per Post Pre To When With Without";

/// What follows the name of a Go type at the start of its doc comment.
const DEFINING_VERBS: &str =
    "configures contains defines describes holds identifies is represent represents specifies";

/// What comes before those verbs in other sentences.
const PRONOUNS: &str = "Each It That There This";

/// What the type of the field `wire_name` would be called.
pub(crate) fn of_field(wire_name: &str) -> String {
    let name = pascal_case(wire_name);
    if name.starts_with(|c: char| c.is_ascii_uppercase()) {
        name
    } else {
        format!("Field{name}")
    }
}

/// What the type of an item of the list `list` would be called.
pub(crate) fn of_item(list: &str, description: Option<&str>) -> String {
    let known = description.and_then(go_type).or_else(|| singular(list));
    known.unwrap_or_else(|| format!("{list}Item"))
}

/// What the type of a value of the map `map` would be called.
pub(crate) fn of_map_value(map: &str, description: Option<&str>) -> String {
    let key = singular(map).unwrap_or_else(|| map.to_owned());
    description.and_then(go_type).unwrap_or(key + "Value")
}

/// Go's doc comments open with the name of their type: "HTTPRouteRule defines ...".
fn go_type(description: &str) -> Option<String> {
    let mut opening = description.split_whitespace();
    let name = opening.next()?;
    let verb = opening.next()?;

    let is_identifier = name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.chars().all(|c| c.is_ascii_alphanumeric());
    // Any sentence starts with a capital, so a name of one word needs a surer sign.
    let is_type_name = if words(name).len() > 1 {
        verb.ends_with('s')
    } else {
        is_among(DEFINING_VERBS, verb) && !is_among(PRONOUNS, name)
    };
    (is_identifier && is_type_name).then(|| pascal_case(name))
}

/// The shortest ending of `name` that still says what it names: `Probe` for `LivenessProbe`, and
/// `SecretRef` for `TokenSecretRef`.
pub(crate) fn head(name: &str) -> String {
    let words = words(name);
    if words.iter().any(|word| is_among(PREPOSITIONS, word)) {
        return name.to_owned();
    }
    let last_clear_word = words.iter().rposition(|word| !is_among(VAGUE, word));
    words[last_clear_word.unwrap_or(0)..].concat()
}

/// Whether `name` says too little without the name of what it belongs to.
pub(crate) fn is_vague(name: &str) -> bool {
    name.is_empty() || is_among(VAGUE, name) || is_among(PREPOSITIONS, name)
}

/// The words that all `names` end with, such as `RouteStatus`.
pub(crate) fn common_ending<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = names.into_iter().map(words);
    let mut ending = names.next().unwrap_or_default();
    for name in names {
        while !name.ends_with(&ending) {
            ending.remove(0);
        }
    }
    ending.concat()
}

/// `first` and then `second`, without saying twice the words where they meet.
pub(crate) fn joined(first: &str, second: &str) -> String {
    let first = words(first);
    let second = words(second);
    let overlap = (0..=first.len().min(second.len()))
        .rfind(|&count| first.ends_with(&second[..count]))
        .unwrap_or(0);
    first.concat() + &second[overlap..].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_head_keeps_the_words_that_make_it_clear() {
        let names = ["LivenessProbe", "TokenSecretRef", "PreStop", "ConfigType"];
        assert_eq!(
            names.map(head),
            ["Probe", "SecretRef", "PreStop", "ConfigType"]
        );
    }

    #[test]
    fn endings_are_whole_words() {
        let routes = ["HttpRouteStatus", "GrpcRouteStatus"];
        assert_eq!(common_ending(routes), "RouteStatus");
        assert_eq!(common_ending(["Report", "Port"]), "");
        assert_eq!(joined("PodTemplate", "TemplateSpec"), "PodTemplateSpec");
    }
}
