//! Parses a file into its named bodies, and refuses the unbalanced ones that gotmpl lets pass.

use std::collections::BTreeMap;

use gotmpl::TemplateError;
use gotmpl::parse::{DefineNode, ListNode, Node, Parser};

use super::Failure;

/// The name of the body outside every `define`.
pub(super) const MAIN: &str = "\0";

/// gotmpl recurses for each, without a limit of its own.
const MAX_ELSE_IFS: usize = 2000;

pub(super) fn parse(source: &str) -> Result<BTreeMap<String, ListNode>, Failure> {
    limit_else_ifs(source)?;
    check_trimmed_space(source)?;
    let (main, defines) = trees(source)?;
    check_balance(source)?;
    let mut bodies = BTreeMap::from([(MAIN.to_owned(), main)]);
    for DefineNode { pos, name, body } in defines {
        let known = bodies.get(name.as_str());
        if known.is_none_or(ListNode::is_empty_tree) {
            bodies.insert(name.into(), body);
        } else if !body.is_empty_tree() {
            let message = format!("multiple definition of template {name:?}");
            return Err(Failure::new(pos.offset, message));
        }
    }
    Ok(bodies)
}

fn trees(source: &str) -> Result<(ListNode, Vec<DefineNode>), Failure> {
    let parsed = Parser::new(source, "{{", "}}").and_then(Parser::parse);
    parsed.map_err(|error| match error {
        TemplateError::Parse {
            line, col, message, ..
        }
        | TemplateError::Lex {
            line, col, message, ..
        } => Failure::new(offset_of(source, line, col), message),
        other => Failure::new(0, other.to_string()),
    })
}

fn offset_of(source: &str, line: usize, column: usize) -> usize {
    let above = source.split_inclusive('\n').take(line.saturating_sub(1));
    let start: usize = above.map(str::len).sum();
    let before = source[start..].chars().take(column.saturating_sub(1));
    start + before.map(char::len_utf8).sum::<usize>()
}

fn limit_else_ifs(source: &str) -> Result<(), Failure> {
    let mut chained = source.match_indices("else").filter(|(at, word)| {
        let rest = source[at + word.len()..].trim_start();
        rest.starts_with("if") || rest.starts_with("with")
    });
    chained.nth(MAX_ELSE_IFS).map_or(Ok(()), |(at, _)| {
        let message = format!("a template may have {MAX_ELSE_IFS} `else if` at most");
        Err(Failure::new(at, message))
    })
}

/// A trim marker takes only spaces, tabs and line breaks in Go, but any white space in gotmpl.
fn check_trimmed_space(source: &str) -> Result<(), Failure> {
    const TRIMMED: [char; 4] = [' ', '\t', '\r', '\n'];
    let left = source.match_indices("{{-").filter(|&(at, _)| {
        source[..at]
            .trim_end_matches(TRIMMED)
            .ends_with(char::is_whitespace)
    });
    let right = source.match_indices("-}}").filter(|&(at, marker)| {
        source[at + marker.len()..]
            .trim_start_matches(TRIMMED)
            .starts_with(char::is_whitespace)
    });
    left.chain(right).next().map_or(Ok(()), |(at, _)| {
        let failure = Failure::new(
            at,
            "a trim marker beside unusual white space is not supported",
        );
        Err(failure.hint("look for a no-break space, and make it a plain one".to_owned()))
    })
}

/// gotmpl closes open blocks at the end of the file, and drops all that follows a stray `end` or
/// `else`. In neither case would an action that is added to the file end up at the top level.
fn check_balance(source: &str) -> Result<(), Failure> {
    let (main, defines) = trees(&format!("{source} {{{{0}}}}"))?;
    let is_added = |node: &Node| matches!(node, Node::Action(it) if it.pos.offset > source.len());
    if main.nodes.last().is_some_and(is_added) {
        return Ok(());
    }
    let blocks = main.nodes.last().and_then(opening).into_iter();
    let definitions = defines.iter().map(|it| (it.pos.offset, &it.body));
    let mut open = blocks.chain(definitions).filter(|(_, body)| {
        let mut ends =
            std::iter::successors(body.nodes.last(), |node| opening(node)?.1.nodes.last());
        ends.any(is_added)
    });
    Err(match open.next() {
        Some((offset, _)) => Failure::new(offset, "unexpected EOF: this block has no {{end}}"),
        None => Failure::new(
            stray_keyword(source, &main),
            "unexpected {{end}} or {{else}}: no block is open",
        ),
    })
}

/// Where a block starts, and its last branch.
fn opening(node: &Node) -> Option<(usize, &ListNode)> {
    let (Node::If(block) | Node::With(block) | Node::Range(block)) = node else {
        return None;
    };
    Some((
        block.pos.offset,
        block.else_body.as_ref().unwrap_or(&block.body),
    ))
}

/// The end of the text before the stray keyword or, without any, the start of the last action.
fn stray_keyword(source: &str, main: &ListNode) -> usize {
    let offset = match main.nodes.last() {
        Some(Node::Text(text)) => text.pos.offset + text.text.len(),
        Some(Node::Action(action)) => action.pos.offset,
        other => other.and_then(opening).map_or(0, |(offset, _)| offset),
    };
    source.floor_char_boundary(offset)
}
