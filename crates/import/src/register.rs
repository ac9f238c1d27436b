//! Reads and edits the source of a schema crate, as text, so that its comments and layout stay.

use kindsmith::model::Definition;

use crate::Import;

const NEW_REGISTRY: &str = "Registry::new()";

impl Import {
    /// The crate's root `source` with the modules declared and their versions registered; `None` if
    /// it has no `fn registry` that calls `Registry::new()`.
    pub fn registered_in(&self, source: &str) -> Option<String> {
        let code = code_of(source);
        let function = code.find("fn registry")?;
        let start = function + code[function..].find(NEW_REGISTRY)?;
        let end = end_of_resources(&code, start + NEW_REGISTRY.len());
        let line = code[..start].rsplit('\n').next()?;
        let indent = &line[..line.len() - line.trim_start().len()];

        let newline = if source.contains("\r\n") {
            "\r\n"
        } else {
            "\n"
        };
        let calls = self
            .resources
            .iter()
            .map(|path| format!("{newline}{indent}    .resource::<{path}>()"));
        let modules: String = self
            .modules
            .iter()
            .map(|name| format!("pub mod {name};{newline}"))
            .collect();
        let (place, modules) = match end_of_modules(&code[..function]) {
            Some(end) => (end, modules),
            None => (start_of_items(source, &code), modules + newline),
        };
        Some(
            [
                source.get(..place)?,
                &modules,
                source.get(place..end)?,
                &calls.collect::<String>(),
                &source[end..],
            ]
            .concat(),
        )
    }
}

/// The modules that the file `source` declares.
pub fn declared_modules(source: &str) -> Vec<String> {
    let code = code_of(source);
    let words: Vec<_> = code
        .split(|c: char| !(c.is_alphanumeric() || c == '_'))
        .filter(|it| !it.is_empty())
        .collect();
    words
        .windows(2)
        .filter(|pair| pair[0] == "mod")
        .map(|pair| pair[1].to_owned())
        .collect()
}

/// Which of a crate's `sources` declares the kind of `definition`, as far as their text shows.
pub fn declares(sources: &[String], definition: &Definition) -> Option<usize> {
    let quoted = |name: &str| format!("\"{name}\"");
    let (kind, group) = (
        quoted(&definition.spec.names.kind),
        quoted(&definition.spec.group),
    );
    sources.iter().position(|source| {
        if !source.contains(&kind) {
            return false;
        }
        let attributes = resource_attributes(source);
        // Where the group is a constant, it is enough that some file has its value.
        attributes.contains(&format!("kind={kind}"))
            && (attributes.contains(&format!("group={group}"))
                || !attributes.contains("group=\"") && sources.iter().any(|it| it.contains(&group)))
    })
}

/// What the `#[resource]` attributes of `source` hold, without whitespace.
fn resource_attributes(source: &str) -> String {
    let code = code_of(source);
    let inside = code
        .match_indices("#[resource(")
        .filter_map(|(start, _)| source.get(start..after_brackets(&code, start + 1)?));
    inside.flat_map(str::split_whitespace).collect()
}

/// The end of the last `.resource::<T>()` of the calls that follow `at`, or else `at`.
fn end_of_resources(code: &str, mut at: usize) -> usize {
    let mut end = at;
    while let Some(call) = code[at..].trim_start().strip_prefix('.')
        && let Some(after) = call
            .find('(')
            .and_then(|open| after_brackets(code, code.len() - call.len() + open))
    {
        at = after;
        if call.starts_with("resource") {
            end = at;
        }
    }
    end
}

/// The position after the bracket that closes the one at `open`.
fn after_brackets(code: &str, open: usize) -> Option<usize> {
    let mut depth = 0_usize;
    let length = code[open..].bytes().position(|byte| {
        match byte {
            b'(' | b'[' => depth += 1,
            b')' | b']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0
    })?;
    Some(open + length + 1)
}

/// Each line of `text`, with the position where it starts.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |next, line| {
        Some((std::mem::replace(next, *next + line.len()), line))
    })
}

fn end_of_modules(code: &str) -> Option<usize> {
    let is_declaration =
        |line: &str| line.starts_with("pub mod ") && line.trim_end().ends_with(';');
    lines(code)
        .filter(|(_, line)| is_declaration(line))
        .map(|(start, line)| start + line.len())
        .last()
}

/// After the crate's own doc comment and attributes, and the blank lines below them.
fn start_of_items(source: &str, code: &str) -> usize {
    let attributes_end = code
        .rfind("#![")
        .and_then(|start| after_brackets(code, start + 2))
        .unwrap_or(0);
    let is_head = |start: usize, line: &str| {
        let is_outer_doc = line.starts_with("///") || line.starts_with("/**");
        start < attributes_end || code[start..start + line.len()].trim().is_empty() && !is_outer_doc
    };
    lines(source)
        .find(|&(start, line)| !is_head(start, line))
        .map_or(0, |(start, _)| start)
}

/// `source` with its comments and strings blanked, byte for byte, so that positions hold for both.
fn code_of(source: &str) -> String {
    let (mut code, mut rest) = (String::new(), source);
    while let Some(first) = rest.chars().next() {
        let hidden = hidden_length(rest);
        let (taken, after) = rest.split_at(hidden.unwrap_or(first.len_utf8()));
        match hidden {
            Some(_) => code.extend(
                taken
                    .bytes()
                    .map(|byte| if byte == b'\n' { '\n' } else { ' ' }),
            ),
            None => code.push(first),
        }
        rest = after;
    }
    code
}

/// The length of the comment or string that `text` starts with.
fn hidden_length(text: &str) -> Option<usize> {
    let through = |start: usize, end: &str| {
        text[start..]
            .find(end)
            .map_or(text.len(), |at| start + at + end.len())
    };
    let hashes = text
        .strip_prefix('r')
        .map(|rest| rest.len() - rest.trim_start_matches('#').len());
    match hashes {
        _ if text.starts_with("//") => Some(through(2, "\n")),
        _ if text.starts_with("/*") => Some(through(2, "*/")),
        _ if text.starts_with("'\"'") => Some(3),
        Some(hashes) if text[1 + hashes..].starts_with('"') => {
            Some(through(2 + hashes, &format!("\"{}", "#".repeat(hashes))))
        }
        _ => {
            let mut is_escaped = false;
            let end = text.strip_prefix('"')?.bytes().position(|byte| {
                let ends = byte == b'"' && !is_escaped;
                is_escaped = byte == b'\\' && !is_escaped;
                ends
            });
            Some(end.map_or(text.len(), |at| at + 2))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn registered(source: &str) -> Option<String> {
        let (modules, resources) = (vec!["kiln".to_owned()], vec!["kiln::KilnSpec".to_owned()]);
        Import {
            files: Vec::new(),
            modules,
            resources,
            findings: Vec::new(),
        }
        .registered_in(source)
    }

    #[test]
    fn versions_follow_the_last_resource() {
        let source = "pub mod a; // é\n\n/// Not Registry::new().\npub fn registry() -> Registry {\n    Registry::new()\n        \
                      // .resource::<B>()\n        .resource::<a::A>()\n        .settings::<C>(\")\")\n}\n";
        let expected = source
            .replace("é\n", "é\npub mod kiln;\n")
            .replace("A>()", "A>()\n        .resource::<kiln::KilnSpec>()");
        assert_eq!(registered(source), Some(expected));
    }

    #[test]
    fn the_first_module_goes_below_the_head() {
        let (head, rest) = (
            "//! Ours.\n#![allow(\n    x\n)]\n\n",
            "/// All.\npub fn registry() -> Registry {\n    Registry::new()",
        );
        let expected =
            format!("{head}pub mod kiln;\n\n{rest}\n        .resource::<kiln::KilnSpec>()\n}}\n");
        assert_eq!(registered(&format!("{head}{rest}\n}}\n")), Some(expected));
        assert_eq!(registered("// fn registry() { Registry::new() }"), None);
    }

    #[test]
    fn a_kind_is_found_by_its_group_too() {
        let mut kiln = Definition::default();
        (kiln.spec.group, kiln.spec.names.kind) = ("a.io".into(), "Kiln".into());
        let find = |sources: &[&str]| {
            declares(
                &Vec::from_iter(sources.iter().map(|it| it.to_string())),
                &kiln,
            )
        };
        assert_eq!(
            find(&[
                "#[resource(group = \"b.io\", kind = \"Kiln\")]",
                "// #[resource(group = \"a.io\", kind = \"Kiln\")]"
            ]),
            None
        );
        assert_eq!(
            find(&[
                "const G: &str = \"a.io\";",
                "#[resource(group = G)]\n#[resource(kind = \"Kiln\")]"
            ]),
            Some(1)
        );
    }
}
