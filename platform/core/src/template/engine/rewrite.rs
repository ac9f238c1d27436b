//! Rewrites a parsed body to run through the machine, and makes the checks that Go's parser makes.

use std::collections::HashSet;
use std::mem;

use gotmpl::parse::{
    BranchNode, CommandNode, Expr, ListNode, Node, Number, PipeNode, Pos, SmolStr,
};

use super::Failure;
use super::machine::{AT, FIELD, SHOW};
use crate::template::functions;

type Checked<T = ()> = Result<T, Failure>;

pub(super) fn rewrite(mut body: ListNode, source: &str) -> Checked<ListNode> {
    let mut rewriter = Rewriter {
        source,
        scopes: vec![HashSet::from(["$".into()])],
        is_in_loop: false,
    };
    rewriter.list(&mut body)?;
    Ok(body)
}

struct Rewriter<'a> {
    source: &'a str,
    /// The variables of each open block.
    scopes: Vec<HashSet<SmolStr>>,
    is_in_loop: bool,
}

impl Rewriter<'_> {
    fn list(&mut self, list: &mut ListNode) -> Checked {
        list.nodes.iter_mut().try_for_each(|node| self.node(node))
    }

    fn node(&mut self, node: &mut Node) -> Checked {
        match node {
            Node::Text(_) | Node::Define(_) => {}
            Node::List(list) => self.list(list)?,
            Node::Action(action) => {
                self.pipeline(&mut action.pipe)?;
                if action.pipe.decl.is_empty() {
                    action.pipe.commands.push(call(SHOW, action.pos, []));
                }
            }
            Node::If(block) | Node::With(block) => self.block(block, [self.is_in_loop; 2])?,
            Node::Range(block) => {
                self.block(block, [true, false])?;
                let pos = block.pos;
                declare_before_looping(&mut block.pipe);
                *node = scoped(mem::replace(node, Node::Break(pos)), pos);
            }
            Node::Template(template) => match &mut template.pipe {
                Some(pipe) => self.pipeline(pipe)?,
                // Without an argument, gotmpl would pass the dot.
                none => *none = Some(piped(call(AT, template.pos, [Expr::Nil(template.pos)]))),
            },
            Node::Break(_) | Node::Continue(_) if self.is_in_loop => {}
            Node::Break(pos) | Node::Continue(pos) => {
                let message = "{{break}} or {{continue}} outside the body of a {{range}}";
                return Err(Failure::new(pos.offset, message));
            }
        }
        Ok(())
    }

    fn block(&mut self, block: &mut BranchNode, [in_body, in_else]: [bool; 2]) -> Checked {
        self.scopes.push(HashSet::new());
        self.pipeline(&mut block.pipe)?;
        let outer = mem::replace(&mut self.is_in_loop, in_body);
        self.list(&mut block.body)?;
        self.is_in_loop = in_else;
        block
            .else_body
            .iter_mut()
            .try_for_each(|it| self.list(it))?;
        self.is_in_loop = outer;
        self.scopes.pop();
        Ok(())
    }

    fn pipeline(&mut self, pipe: &mut PipeNode) -> Checked {
        for (stage, command) in mem::take(&mut pipe.commands).into_iter().enumerate() {
            let CommandNode { pos, args } = command;
            let mut args = args.into_iter();
            match args.next() {
                Some(Expr::Identifier(pos, name)) => {
                    known(&name, pos)?;
                    let operands = args.map(|operand| self.operand(operand, pos));
                    let args = [Ok(Expr::Identifier(pos, name))]
                        .into_iter()
                        .chain(operands);
                    let args = args.collect::<Checked<_>>()?;
                    pipe.commands.extend((stage > 0).then(|| call(AT, pos, [])));
                    pipe.commands.push(CommandNode { pos, args });
                }
                Some(Expr::Nil(_)) => return Err(Failure::new(pos.offset, "nil is not a command")),
                Some(only) if stage == 0 && args.len() == 0 => {
                    let args = vec![self.operand(only, pos)?];
                    pipe.commands.push(CommandNode { pos, args });
                }
                _ => {
                    return Err(Failure::new(
                        pos.offset,
                        "can't give argument to non-function",
                    ));
                }
            }
        }
        for name in &pipe.decl {
            if pipe.is_assign {
                self.declared(name, pipe.pos)?;
            } else if let Some(scope) = self.scopes.last_mut() {
                scope.insert(name.clone());
            }
        }
        Ok(())
    }

    /// After `operand` is evaluated, the machine is `at` the command that uses it.
    fn operand(&mut self, operand: Expr, at: Pos) -> Checked<Expr> {
        let pos = operand.pos();
        let value = match operand {
            Expr::Field(_, keys) => field(Expr::Dot(pos), &keys, pos),
            Expr::Variable(_, name, keys) => {
                self.declared(&name, pos)?;
                field(Expr::Variable(pos, name, Vec::new()), &keys, pos)
            }
            Expr::Chain(_, inner, keys) => field(self.operand(*inner, pos)?, &keys, pos),
            Expr::Pipe(_, mut pipe) => {
                self.pipeline(&mut pipe)?;
                Expr::Pipe(pos, pipe)
            }
            Expr::Identifier(_, ref name) => known(name, pos).map(|()| operand)?,
            // Go drops the carriage returns of a raw string.
            Expr::String(_, text) if self.rest(pos).starts_with('`') => {
                Expr::String(pos, text.replace('\r', "").into())
            }
            Expr::String(..) => self.without_raw_bytes(pos).map(|()| operand)?,
            Expr::Dot(_) | Expr::Number(..) | Expr::Bool(..) | Expr::Nil(_) => operand,
        };
        Ok(Expr::Pipe(at, piped(call(AT, at, [value]))))
    }

    fn rest(&self, pos: Pos) -> &str {
        self.source.get(pos.offset..).unwrap_or_default()
    }

    fn declared(&self, name: &str, pos: Pos) -> Checked {
        if self.scopes.iter().any(|scope| scope.contains(name)) {
            return Ok(());
        }
        Err(Failure::new(
            pos.offset,
            format!("undefined variable {name:?}"),
        ))
    }

    /// To Go, `\xe9` and `\351` are one byte. To gotmpl they are `é`.
    fn without_raw_bytes(&self, pos: Pos) -> Checked {
        let literal = self.rest(pos).strip_prefix('"');
        let mut rest = literal.unwrap_or_default().as_bytes();
        loop {
            rest = match rest {
                [] | [b'"', ..] => return Ok(()),
                [b'\\', b'2' | b'3', ..] | [b'\\', b'x', b'8'..=b'f', ..] => {
                    let failure =
                        Failure::new(pos.offset, "byte escapes above 127 are not supported");
                    return Err(failure.hint("write the character, or its `\\u` escape".to_owned()));
                }
                [b'\\', _, rest @ ..] | [_, rest @ ..] => rest,
            };
        }
    }
}

fn known(name: &str, pos: Pos) -> Checked {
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
    let (args, nodes) = (vec![Expr::Bool(pos, true)], vec![node]);
    Node::If(BranchNode {
        pos,
        pipe: piped(CommandNode { pos, args }),
        body: ListNode { pos, nodes },
        else_body: None,
    })
}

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

/// An intrinsic's first argument is its place in the file.
fn call(intrinsic: &str, pos: Pos, args: impl IntoIterator<Item = Expr>) -> CommandNode {
    let head = [
        Expr::Identifier(pos, intrinsic.into()),
        Expr::Number(pos, Number::Int(pos.offset as i64)),
    ];
    let args = head.into_iter().chain(args).collect();
    CommandNode { pos, args }
}

fn piped(command: CommandNode) -> PipeNode {
    PipeNode {
        pos: command.pos,
        decl: Vec::new(),
        commands: vec![command],
        is_assign: false,
    }
}
