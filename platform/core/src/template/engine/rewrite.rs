//! Rewrites a parsed body to run through the machine, and makes the checks that Go's parser makes.

use std::collections::HashSet;
use std::mem;

use gotmpl::parse::{
    BranchNode, CommandNode, Expr, ListNode, Node, Number, PipeNode, Pos, SmolStr,
};

use super::failure::Failure;
use super::machine::{AT, FIELD, SHOW};
use crate::template::functions;

type Checked<T = ()> = Result<T, Failure>;

pub(super) fn rewrite(mut body: ListNode, source: &str) -> Checked<ListNode> {
    let mut rewriter = Rewriter {
        source,
        scopes: vec![HashSet::from(["$".into()])],
    };
    rewriter.list(&mut body, Enclosure::NoLoop)?;
    Ok(body)
}

struct Rewriter<'a> {
    source: &'a str,
    /// The variables of each open block.
    scopes: Vec<HashSet<SmolStr>>,
}

/// Whether a node is in the body of a `range`, where `break` and `continue` are allowed.
#[derive(Clone, Copy, PartialEq)]
enum Enclosure {
    Loop,
    NoLoop,
}

impl Rewriter<'_> {
    fn list(&mut self, list: &mut ListNode, enclosure: Enclosure) -> Checked {
        for node in &mut list.nodes {
            self.node(node, enclosure)?;
        }
        Ok(())
    }

    fn node(&mut self, node: &mut Node, enclosure: Enclosure) -> Checked {
        match node {
            Node::Text(_) | Node::Define(_) => {}
            Node::List(list) => self.list(list, enclosure)?,
            Node::Action(action) => {
                self.pipeline(&mut action.pipe)?;
                if action.pipe.decl.is_empty() {
                    action.pipe.commands.push(call(SHOW, action.pos, []));
                }
            }
            Node::If(block) | Node::With(block) => self.block(block, enclosure, enclosure)?,
            Node::Range(block) => {
                self.block(block, Enclosure::Loop, Enclosure::NoLoop)?;
                declare_before_looping(&mut block.pipe);

                let pos = block.pos;
                let placeholder = Node::Break(pos);
                let range = mem::replace(node, placeholder);
                *node = scoped(range, pos);
            }
            Node::Template(template) => match &mut template.pipe {
                Some(pipe) => self.pipeline(pipe)?,
                None => {
                    // Without an argument, Go passes nil, but gotmpl would pass the dot.
                    let nil = call(AT, template.pos, [Expr::Nil(template.pos)]);
                    template.pipe = Some(piped(nil));
                }
            },
            Node::Break(pos) | Node::Continue(pos) => {
                if enclosure == Enclosure::NoLoop {
                    let message = "{{break}} or {{continue}} outside the body of a {{range}}";
                    return Err(Failure::new(pos.offset, message));
                }
            }
        }
        Ok(())
    }

    fn block(&mut self, block: &mut BranchNode, of_body: Enclosure, of_else: Enclosure) -> Checked {
        self.scopes.push(HashSet::new());
        self.pipeline(&mut block.pipe)?;
        self.list(&mut block.body, of_body)?;
        if let Some(else_body) = &mut block.else_body {
            self.list(else_body, of_else)?;
        }
        self.scopes.pop();
        Ok(())
    }

    fn pipeline(&mut self, pipe: &mut PipeNode) -> Checked {
        for (stage, command) in mem::take(&mut pipe.commands).into_iter().enumerate() {
            let CommandNode { pos, args } = command;
            let mut operands = args.into_iter();
            match operands.next() {
                Some(Expr::Identifier(pos, name)) => {
                    check_function(&name, pos)?;
                    let mut args = vec![Expr::Identifier(pos, name)];
                    for operand in operands {
                        args.push(self.operand(operand, pos)?);
                    }
                    if stage > 0 {
                        // The piped value is an operand too.
                        pipe.commands.push(call(AT, pos, []));
                    }
                    pipe.commands.push(CommandNode { pos, args });
                }
                Some(Expr::Nil(_)) => return Err(Failure::new(pos.offset, "nil is not a command")),
                Some(only) if stage == 0 && operands.len() == 0 => {
                    let args = vec![self.operand(only, pos)?];
                    pipe.commands.push(CommandNode { pos, args });
                }
                _ => {
                    let message = "can't give argument to non-function";
                    return Err(Failure::new(pos.offset, message));
                }
            }
        }

        for name in &pipe.decl {
            if pipe.is_assign {
                self.check_declared(name, pipe.pos)?;
            } else if let Some(scope) = self.scopes.last_mut() {
                scope.insert(name.clone());
            }
        }
        Ok(())
    }

    /// Wraps `operand` so that, once it is evaluated, errors point at the `command` that uses it.
    fn operand(&mut self, operand: Expr, command: Pos) -> Checked<Expr> {
        let pos = operand.pos();
        let value = match operand {
            Expr::Field(_, keys) => field(Expr::Dot(pos), &keys, pos),
            Expr::Variable(_, name, keys) => {
                self.check_declared(&name, pos)?;
                field(Expr::Variable(pos, name, Vec::new()), &keys, pos)
            }
            Expr::Chain(_, inner, keys) => field(self.operand(*inner, pos)?, &keys, pos),
            Expr::Pipe(_, mut pipe) => {
                self.pipeline(&mut pipe)?;
                Expr::Pipe(pos, pipe)
            }
            Expr::Identifier(_, ref name) => {
                check_function(name, pos)?;
                operand
            }
            // Go drops the carriage returns of a raw string.
            Expr::String(_, text) if self.source_from(pos).starts_with('`') => {
                Expr::String(pos, text.replace('\r', "").into())
            }
            Expr::String(..) => {
                self.check_escapes(pos)?;
                operand
            }
            Expr::Dot(_) | Expr::Number(..) | Expr::Bool(..) | Expr::Nil(_) => operand,
        };
        Ok(Expr::Pipe(command, piped(call(AT, command, [value]))))
    }

    fn source_from(&self, pos: Pos) -> &str {
        self.source.get(pos.offset..).unwrap_or_default()
    }

    fn check_declared(&self, name: &str, pos: Pos) -> Checked {
        if self.scopes.iter().any(|scope| scope.contains(name)) {
            return Ok(());
        }
        let message = format!("undefined variable {name:?}");
        Err(Failure::new(pos.offset, message))
    }

    /// Refuses `\xe9` and `\351` in the string literal at `pos`: one byte to Go, but `é` to gotmpl.
    fn check_escapes(&self, pos: Pos) -> Checked {
        let literal = self.source_from(pos).strip_prefix('"');
        let mut rest = literal.unwrap_or_default().as_bytes();
        loop {
            rest = match rest {
                [] | [b'"', ..] => return Ok(()),
                [b'\\', b'2' | b'3', ..] | [b'\\', b'x', b'8'..=b'f', ..] => {
                    let message = "byte escapes above 127 are not supported";
                    let hint = "write the character, or its `\\u` escape";
                    return Err(Failure::new(pos.offset, message).hint(hint.to_owned()));
                }
                [b'\\', _, rest @ ..] | [_, rest @ ..] => rest,
            };
        }
    }
}

fn check_function(name: &str, pos: Pos) -> Checked {
    if functions::names().any(|known| known == name) {
        return Ok(());
    }
    let failure = Failure::new(pos.offset, format!("function {name:?} not defined"));
    Err(failure.hint(functions::advice_for_unknown(name)))
}

/// Go gives the variables of a `range` the whole collection first, which its `else` can see.
fn declare_before_looping(pipe: &mut PipeNode) {
    let pos = pipe.pos;
    for name in &pipe.decl {
        let declaration = PipeNode {
            pos,
            decl: vec![name.clone()],
            commands: mem::take(&mut pipe.commands),
            is_assign: pipe.is_assign,
        };
        let args = vec![Expr::Pipe(pos, declaration)];
        pipe.commands.push(CommandNode { pos, args });
    }
}

/// `{{if true}}node{{end}}`, since gotmpl opens no scope around a `range`.
fn scoped(node: Node, pos: Pos) -> Node {
    let args = vec![Expr::Bool(pos, true)];
    let nodes = vec![node];
    Node::If(BranchNode {
        pos,
        pipe: piped(CommandNode { pos, args }),
        body: ListNode { pos, nodes },
        else_body: None,
    })
}

/// `receiver.key1.key2`, as a call of [`FIELD`].
fn field(receiver: Expr, keys: &[SmolStr], pos: Pos) -> Expr {
    if keys.is_empty() {
        return receiver;
    }
    let keys = keys
        .iter()
        .map(|key| Expr::String(pos, key.as_str().into()));
    Expr::Pipe(
        pos,
        piped(call(FIELD, pos, [receiver].into_iter().chain(keys))),
    )
}

/// A call of `intrinsic`, whose first argument is its offset in the file.
fn call(intrinsic: &str, pos: Pos, args: impl IntoIterator<Item = Expr>) -> CommandNode {
    let head = [
        Expr::Identifier(pos, intrinsic.into()),
        Expr::Number(pos, Number::Int(pos.offset as i64)),
    ];
    let args = head.into_iter().chain(args).collect();
    CommandNode { pos, args }
}

/// A pipeline of one command.
fn piped(command: CommandNode) -> PipeNode {
    PipeNode {
        pos: command.pos,
        decl: Vec::new(),
        commands: vec![command],
        is_assign: false,
    }
}
