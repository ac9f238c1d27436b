//! Tells macros from calls, by their name and the number of their arguments.

use crate::error::Fault;
use crate::{Comprehension, Expr, Grammar, Kind, Macro, Name};

/// The variable in which the server's expansion of a macro once gathered its result.
const ACCUMULATOR: &str = "__result__";

/// What `target.function(args)` or `function(args)` stands for.
pub(crate) fn call(
    target: Option<Expr>,
    function: Name,
    mut args: Vec<Expr>,
    grammar: Grammar,
) -> Result<Kind, Fault> {
    let signature = Signature::of(&function.text, args.len());
    match (
        target,
        signature.filter(|signature| signature.is_in(grammar)),
    ) {
        (None, _) if function.text == "has" && args.len() == 1 => has(args.remove(0)),
        (Some(range), Some(signature)) => comprehension(signature, range, args),
        (target, _) => Ok(Kind::Call {
            target: target.map(Box::new),
            function,
            args,
        }),
    }
}

#[derive(Clone, Copy)]
struct Signature {
    kind: Macro,
    /// How many variables it binds.
    variables: usize,
}

impl Signature {
    fn of(name: &str, arity: usize) -> Option<Self> {
        let (kind, variables) = match (name, arity) {
            ("all", 2 | 3) => (Macro::All, arity - 1),
            ("exists", 2 | 3) => (Macro::Exists, arity - 1),
            ("exists_one", 2 | 3) | ("existsOne", 3) => (Macro::ExistsOne, arity - 1),
            ("filter", 2) => (Macro::Filter, 1),
            ("map", 2 | 3) => (Macro::Map, 1),
            ("transformList", 3 | 4) => (Macro::Map, 2),
            ("transformMap", 3 | 4) => (Macro::TransformMap, 2),
            ("transformMapEntry", 3 | 4) => (Macro::TransformMapEntry, 2),
            ("sortBy", 2) => (Macro::SortBy, 1),
            ("optMap", 2) => (Macro::OptMap, 1),
            ("optFlatMap", 2) => (Macro::OptFlatMap, 1),
            _ => return None,
        };
        Some(Self { kind, variables })
    }

    fn is_in(self, grammar: Grammar) -> bool {
        match (self.kind, self.variables) {
            (Macro::SortBy, _) => grammar.sort_by,
            (_, 2) => grammar.two_variable_macros,
            _ => true,
        }
    }
}

fn has(argument: Expr) -> Result<Kind, Fault> {
    match argument.kind {
        Kind::Select {
            operand,
            field,
            optional: false,
        }
        | Kind::Has { operand, field } => Ok(Kind::Has { operand, field }),
        _ => Err(fault(
            &argument,
            "`has` takes a field, as in `has(self.name)`; test for a key with `'key' in self`",
            "invalid argument to has() macro",
        )),
    }
}

/// `args` are the variables, perhaps a filter, and the body.
fn comprehension(signature: Signature, range: Expr, mut args: Vec<Expr>) -> Result<Kind, Fault> {
    let first = variable(signature, &args[0])?;
    let mut second = None;
    if signature.variables == 2 {
        let name = variable(signature, &args[1])?;
        if name == first {
            let message = "the two variables need different names";
            return Err(fault(
                &args[1],
                message,
                &format!("duplicate variable name: {name}"),
            ));
        }
        second = Some(name);
    }

    let body = args.remove(args.len() - 1);
    let filter = args.into_iter().nth(signature.variables);
    Ok(Kind::Comprehension(Box::new(Comprehension {
        kind: signature.kind,
        range,
        first,
        second,
        filter,
        body,
    })))
}

/// The name of the variable that `argument` declares.
fn variable(signature: Signature, argument: &Expr) -> Result<String, Fault> {
    let Kind::Ident(name) = &argument.kind else {
        let server_message = match (signature.kind, signature.variables) {
            (Macro::Map | Macro::Filter | Macro::SortBy, 1) => "argument is not an identifier",
            (Macro::OptMap, _) => "optMap() variable name must be a simple identifier",
            (Macro::OptFlatMap, _) => "optFlatMap() variable name must be a simple identifier",
            _ => "argument must be a simple name",
        };
        let message = "expected the name of a new variable, such as `x`";
        return Err(fault(argument, message, server_message));
    };
    if name == ACCUMULATOR && !matches!(signature.kind, Macro::OptMap | Macro::OptFlatMap) {
        return Err(fault(
            argument,
            "this name is reserved: choose another",
            "iteration variable overwrites accumulator variable",
        ));
    }
    Ok(name.clone())
}

fn fault(argument: &Expr, message: &str, server_message: &str) -> Fault {
    Fault {
        anchor: Some(argument.anchor),
        ..Fault::new(argument.span.clone(), message, server_message)
    }
}
