//! Names the constant for a repeated pattern.

use indexmap::IndexSet;
use kindsmith::model::{Node, Type};
use kindsmith_validate::ValueValidator;

use crate::nouns::{common_ending, head};

/// A name lists at most this many unrelated uses, as in `NAME_OR_NAMESPACE_PATTERN`.
const MOST_ALTERNATIVES: usize = 3;

/// A common kind of text, and samples that tell whether a pattern is for it.
struct Syntax {
    name: &'static str,
    accepts: &'static [&'static str],
    refuses: &'static [&'static str],
}

const SYNTAXES: [Syntax; 5] = [
    Syntax {
        name: "Duration",
        accepts: &["30s", "5m", "1h"],
        refuses: &["soon", "5x"],
    },
    Syntax {
        name: "Url",
        accepts: &["https://example.com/a"],
        refuses: &["example.com", "a/b"],
    },
    Syntax {
        name: "ByteSize",
        accepts: &["512MB", "1GiB"],
        refuses: &["large", "5x"],
    },
    Syntax {
        name: "DnsLabel",
        accepts: &["a", "web-1"],
        refuses: &["web.1", "Web", "web_1", "-web", "web/1"],
    },
    Syntax {
        name: "DnsName",
        accepts: &["a", "web-1.example.com"],
        refuses: &["Web", "web_1", "-web", "web/1", "*.web"],
    },
];

/// A name for `pattern` that is true of all the values that it checks, which are called `uses`.
pub(super) fn name(pattern: &str, uses: &[&str]) -> Option<String> {
    let nouns: IndexSet<_> = uses.iter().map(|name| head(name)).collect();
    let subject = if nouns.len() == 1 {
        common_ending(uses.iter().copied())
    } else if let Some(syntax) = syntax_of(pattern) {
        syntax.name.to_owned()
    } else if nouns.len() <= MOST_ALTERNATIVES {
        Vec::from_iter(nouns).join("Or")
    } else {
        return None;
    };
    Some(subject + "Pattern")
}

fn syntax_of(pattern: &str) -> Option<&'static Syntax> {
    let mut text = Node::of(Type::String);
    text.pattern = Some(pattern.to_owned());
    let validator = ValueValidator::new(&text);
    let is_accepted = |sample: &&str| {
        let verdict = validator.validate((*sample).into());
        verdict.errors().next().is_none()
    };

    SYNTAXES.iter().find(|syntax| {
        syntax.accepts.iter().all(is_accepted) && !syntax.refuses.iter().any(is_accepted)
    })
}
