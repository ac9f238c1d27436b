//! Turns a doc comment into a description, which is read where rustdoc's own syntax means nothing.

/// What may follow the fence of a Rust code block, besides `edition...` and `ignore-...`.
const DOCTEST_ATTRIBUTES: [&str; 5] = ["rust", "ignore", "no_run", "should_panic", "compile_fail"];

/// The description for the `#[doc]` attributes of an item, unless they are empty.
pub(super) fn of_attributes(attributes: &[&str]) -> Option<String> {
    let description = description_of(&unindented(attributes));
    (!description.is_empty()).then_some(description)
}

/// The description that the doc comment `comment` becomes.
pub fn description_of(comment: &str) -> String {
    match inside_text_block(comment) {
        Some(verbatim) => verbatim.to_owned(),
        None if comment.contains(['[', '`', '~']) => without_rustdoc_syntax(comment),
        None => comment.to_owned(),
    }
}

/// The text of `attributes`, without the indentation that all their lines share.
fn unindented(attributes: &[&str]) -> String {
    let lines: Vec<_> = attributes
        .iter()
        .flat_map(|text| text.split('\n'))
        .map(str::trim_end)
        .collect();
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();

    // The first line of a block comment follows its `/**`, so it says nothing about indentation.
    let is_block = attributes.len() == 1 && lines.len() > 1;
    let indented = if is_block { &lines[1..] } else { &lines[..] };
    let shared = indented
        .iter()
        .filter(|line| !line.is_empty())
        .map(|line| indent(line))
        .min()
        .unwrap_or(usize::MAX);

    let lines: Vec<_> = lines
        .iter()
        .map(|line| &line[indent(line).min(shared)..])
        .collect();
    lines.join("\n").trim_matches('\n').to_owned()
}

/// What a comment holds that is one `text` block, which keeps rustdoc from reading it as Markdown.
fn inside_text_block(comment: &str) -> Option<&str> {
    let (fence, rest) = comment.split_once("text\n")?;
    let inside = rest.strip_suffix(fence)?.strip_suffix('\n')?;
    let is_fence = fence.len() >= 3 && fence.bytes().all(|byte| byte == b'`');
    (is_fence && !inside.contains(fence)).then_some(inside)
}

fn without_rustdoc_syntax(comment: &str) -> String {
    let links = Links {
        definitions: comment.lines().filter_map(link_definition).collect(),
    };
    let mut description = String::new();
    let mut prose = String::new();
    let mut lines = comment.split_inclusive('\n');
    while let Some(line) = lines.next() {
        if let Some(fence) = opening_fence(line) {
            description += &links.unlinked(&std::mem::take(&mut prose));
            description += &code_block(line, fence, &mut lines);
        } else if !link_definition(line).is_some_and(|(_, target)| is_rust_path(target)) {
            prose += line;
        }
    }
    description += &links.unlinked(&prose);
    description.trim_end_matches('\n').to_owned()
}

fn opening_fence(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let info = line.trim_start_matches(['`', '~']);
    let fence = &line[..line.len() - info.len()];
    (fence.len() >= 3 && !info.contains('`')).then_some(fence)
}

/// Takes the block that `opening` starts from `lines`, less a doctest's attributes and hidden code.
fn code_block<'a>(opening: &str, fence: &str, lines: &mut impl Iterator<Item = &'a str>) -> String {
    let (indent, info) = opening.split_once(fence).unwrap_or_default();
    let mut attributes = info.split([',', ' ', '\n']).filter(|word| !word.is_empty());
    let is_rust = attributes.all(|word| {
        DOCTEST_ATTRIBUTES.contains(&word)
            || word.starts_with("edition")
            || word.starts_with("ignore-")
    });

    let mut block = if is_rust && !info.trim().is_empty() {
        let language = if info.contains("rust") { "rust" } else { "" };
        format!("{indent}{fence}{language}\n")
    } else {
        opening.to_owned()
    };
    for line in lines {
        if !(is_rust && is_hidden_code(line)) {
            block += line;
        }
        if line.trim_start().starts_with(fence) {
            break;
        }
    }
    block
}

/// People put YAML in `ignore` blocks too, and its comments stay.
fn is_hidden_code(line: &str) -> bool {
    let line = line.trim();
    line.starts_with("# ") && (line.ends_with([';', '{', '}']) || line.ends_with("(())"))
}

/// The label and the target of a line such as `[label]: target`.
fn link_definition(line: &str) -> Option<(&str, &str)> {
    let (label, target) = line.trim().strip_prefix('[')?.split_once("]:")?;
    Some((label, target.trim()))
}

/// The links of one comment.
struct Links<'a> {
    definitions: Vec<(&'a str, &'a str)>,
}

impl Links<'_> {
    /// `prose` with each link to a Rust item replaced by its text.
    fn unlinked(&self, prose: &str) -> String {
        let mut unlinked = String::new();
        let mut rest = prose;
        while let Some(start) = rest.find(['[', '`']) {
            unlinked += &rest[..start];
            rest = &rest[start..];
            let follows_word = unlinked.ends_with(|c: char| c.is_alphanumeric() || c == '\\');
            match self.rust_link(rest).filter(|_| !follows_word) {
                Some((text, after)) => {
                    unlinked += &without_disambiguator(text);
                    rest = after;
                }
                None => {
                    let (kept, after) = rest.split_at(code_span_length(rest).max(1));
                    unlinked += kept;
                    rest = after;
                }
            }
        }
        unlinked + rest
    }

    /// If `prose` starts with a link to a Rust item: the link's text, and what follows the link.
    fn rust_link<'p>(&self, prose: &'p str) -> Option<(&'p str, &'p str)> {
        let (text, after) = enclosed(prose, '[', ']')?;
        if let Some((target, after)) = enclosed(after, '(', ')') {
            let is_rust = is_rust_path(target)
                && (text.starts_with('`')
                    || target.starts_with(char::is_uppercase)
                    || is_marked_as_rust(target));
            return is_rust.then_some((text, after));
        }

        let (label, after) = match enclosed(after, '[', ']') {
            Some(("", after)) => (text, after),
            Some(labelled) => labelled,
            None => (text, after),
        };
        let is_rust = match self.definitions.iter().find(|(known, _)| *known == label) {
            Some((_, target)) => is_rust_path(target),
            None => is_rust_path(label) && is_marked_as_rust(label),
        };
        is_rust.then_some((text, after))
    }
}

/// What is between the `open` that starts `text` and its matching `close`, and what follows that.
fn enclosed(text: &str, open: char, close: char) -> Option<(&str, &str)> {
    let text = text.strip_prefix(open)?;
    let mut depth = 0;
    for (position, found) in text.match_indices([open, close]) {
        if found.starts_with(open) {
            depth += 1;
        } else if depth > 0 {
            depth -= 1;
        } else {
            return Some((&text[..position], &text[position + 1..]));
        }
    }
    None
}

/// The length of the code span that starts `text`, or of its backticks if it never ends.
fn code_span_length(text: &str) -> usize {
    let inside = text.trim_start_matches('`');
    let fence = &text[..text.len() - inside.len()];
    match inside.find(fence) {
        Some(length) => length + 2 * fence.len(),
        None => fence.len(),
    }
}

/// Whether `target` can name a Rust item, as `crate::Backend`, `` `Vec<T>` `` and `fn@load()` do.
fn is_rust_path(target: &str) -> bool {
    let target = target.trim_matches('`');
    let path = target.split_once('@').map_or(target, |(_, path)| path);
    let path = path.split(['#', '<', '(', '!']).next().unwrap_or_default();
    path.split("::").all(|name| {
        name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_alphanumeric() || c == '_')
    })
}

/// Whether a path is surely meant as one. `[optional]` and `[fe80::a]` are ordinary text.
fn is_marked_as_rust(path: &str) -> bool {
    let starts_from_here = ["crate::", "self::", "super::"]
        .iter()
        .any(|start| path.starts_with(start));
    let names_a_type = path.contains("::") && path.contains(char::is_uppercase);
    path.starts_with('`') || path.contains('@') || starts_from_here || names_a_type
}

/// `` `Backend` `` for `` `struct@Backend` ``.
fn without_disambiguator(text: &str) -> String {
    match text.split_once('@').filter(|_| is_rust_path(text)) {
        Some((prefix, path)) if prefix.starts_with('`') => format!("`{path}"),
        Some((_, path)) => path.to_owned(),
        None => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::description_of;

    #[test]
    fn links_to_rust_items_become_their_text() {
        for (comment, description) in [
            ("See [`Backend`].", "See `Backend`."),
            ("See [the\npolicy](crate::Backend).", "See the\npolicy."),
            ("[`load`](Self::load()) or [it](Pool)", "`load` or it"),
            ("[`struct@Pool`], [Pool::size]", "`Pool`, Pool::size"),
            ("[a pool][`Pool`] or [`Vec<T>`][]", "a pool or `Vec<T>`"),
            ("A [pool].\n\n[pool]: crate::Pool", "A pool."),
        ] {
            assert_eq!(description_of(comment), description);
        }
    }

    #[test]
    fn other_brackets_stay() {
        for comment in [
            "See [the guide](https://example.com/a) and [this](other.md), or [below](#limits).",
            "[Optional] Such as [a, b], [fe80::a], items[0](x) or [a-z](foo).",
            "Code such as `[`Backend`]`, or ``[a](crate::B)``.",
            "A [`guide`].\n\n[`guide`]: https://example.com",
            "```yaml\n# [`a`];\n```",
        ] {
            assert_eq!(description_of(comment), comment);
        }
    }

    #[test]
    fn a_doctest_loses_its_attributes_and_hidden_code() {
        let comment = "Use:\n\n```rust,no_run\n# use a::B;\nB::new();\n```";
        assert_eq!(description_of(comment), "Use:\n\n```rust\nB::new();\n```");
        let yaml = "```ignore\n# the default\nsize: 1\n```";
        assert_eq!(description_of(yaml), "```\n# the default\nsize: 1\n```");
    }
}
