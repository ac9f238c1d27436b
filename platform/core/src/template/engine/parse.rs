//! Parses a file into its named bodies, and refuses the unbalanced ones that gotmpl lets pass.

use std::collections::BTreeMap;

use gotmpl::TemplateError;
use gotmpl::parse::{BranchNode, DefineNode, ListNode, Node, Parser};

use super::failure::Failure;

/// The name of the body outside every `define`.
pub(super) const MAIN: &str = "\0";

/// gotmpl recurses for each, without a limit of its own.
const MAX_ELSE_IFS: usize = 2000;

/// A file as gotmpl parses it.
struct Parsed {
    main: ListNode,
    defines: Vec<DefineNode>,
}

/// The body of each `define` by its name, and the rest under [`MAIN`].
pub(super) fn parse(source: &str) -> Result<BTreeMap<String, ListNode>, Failure> {
    limit_else_ifs(source)?;
    check_trimmed_space(source)?;
    let Parsed { main, defines } = run_parser(source)?;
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

fn run_parser(source: &str) -> Result<Parsed, Failure> {
    match Parser::new(source, "{{", "}}").and_then(Parser::parse) {
        Ok((main, defines)) => Ok(Parsed { main, defines }),
        Err(
            TemplateError::Parse {
                line, col, message, ..
            }
            | TemplateError::Lex {
                line, col, message, ..
            },
        ) => Err(Failure::new(offset_of(source, line, col), message)),
        Err(other) => Err(Failure::new(0, other.to_string())),
    }
}

/// The byte offset of a line and a column, both counted from 1.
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
    if let Some((at, _)) = chained.nth(MAX_ELSE_IFS) {
        let message = format!("a template may have {MAX_ELSE_IFS} `else if` at most");
        return Err(Failure::new(at, message));
    }
    Ok(())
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
    if let Some((at, _)) = left.chain(right).next() {
        let message = "a trim marker beside unusual white space is not supported";
        let hint = "look for a no-break space, and make it a plain one";
        return Err(Failure::new(at, message).hint(hint.to_owned()));
    }
    Ok(())
}

/// Refuses an unclosed block, and a stray `end` or `else`.
///
/// gotmpl closes open blocks at the end of the file, and drops all that follows a stray keyword.
/// So this appends a sentinel action to the file, and looks where the parser puts it.
fn check_balance(source: &str) -> Result<(), Failure> {
    let Parsed { main, defines } = run_parser(&format!("{source} {{{{0}}}}"))?;
    let is_sentinel =
        |node: &Node| matches!(node, Node::Action(action) if action.pos.offset > source.len());
    if main.nodes.last().is_some_and(is_sentinel) {
        return Ok(());
    }

    let ends_in_sentinel = |body: &ListNode| innermost_last_node(body).is_some_and(is_sentinel);
    let unclosed = |offset| Failure::new(offset, "unexpected EOF: this block has no {{end}}");
    if let Some(block) = main.nodes.last().and_then(as_block)
        && ends_in_sentinel(last_branch(block))
    {
        return Err(unclosed(block.pos.offset));
    }
    if let Some(define) = defines.iter().find(|define| ends_in_sentinel(&define.body)) {
        return Err(unclosed(define.pos.offset));
    }

    let message = "unexpected {{end}} or {{else}}: no block is open";
    Err(Failure::new(stray_keyword_offset(source, &main), message))
}

fn as_block(node: &Node) -> Option<&BranchNode> {
    match node {
        Node::If(block) | Node::With(block) | Node::Range(block) => Some(block),
        _ => None,
    }
}

fn last_branch(block: &BranchNode) -> &ListNode {
    block.else_body.as_ref().unwrap_or(&block.body)
}

/// The last node of `body`, or of the innermost block that it ends in.
fn innermost_last_node(body: &ListNode) -> Option<&Node> {
    let mut node = body.nodes.last()?;
    while let Some(block) = as_block(node) {
        node = last_branch(block).nodes.last()?;
    }
    Some(node)
}

/// The end of the text before the stray keyword or, without any, the start of the last action.
fn stray_keyword_offset(source: &str, main: &ListNode) -> usize {
    let offset = match main.nodes.last() {
        Some(Node::Text(text)) => text.pos.offset + text.text.len(),
        Some(Node::Action(action)) => action.pos.offset,
        other => other.and_then(as_block).map_or(0, |block| block.pos.offset),
    };
    source.floor_char_boundary(offset)
}
