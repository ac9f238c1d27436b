//! Tells macros from calls, by their name and the number of their arguments.

use crate::error::Fault;
use crate::{Comprehension, Expr, Kind, Macro, Name};

/// The variable in which the server's expansion of a macro once gathered its result.
const ACCUMULATOR: &str = "__result__";

/// What `target.function(args)` or `function(args)` stands for.
pub(crate) fn call(
    target: Option<Expr>,
    function: Name,
    mut args: Vec<Expr>,
) -> Result<Kind, Fault> {
    match (target, signature(&function.text, args.len())) {
        (None, _) if function.text == "has" && args.len() == 1 => has(args.remove(0)),
        (Some(range), Some((kind, variables))) => comprehension(kind, variables, range, args),
        (target, _) => Ok(Kind::Call {
            target: target.map(Box::new),
            function,
            args,
        }),
    }
}

/// The macro of this name and arity, and how many variables it binds.
fn signature(name: &str, arity: usize) -> Option<(Macro, usize)> {
    Some(match (name, arity) {
        ("all", 2 | 3) => (Macro::All, arity - 1),
        ("exists", 2 | 3) => (Macro::Exists, arity - 1),
        ("exists_one", 2 | 3) | ("existsOne", 3) => (Macro::ExistsOne, arity - 1),
        ("filter", 2) => (Macro::Filter, 1),
        ("map", 2 | 3) => (Macro::Map, 1),
        ("transformList", 3 | 4) => (Macro::Map, 2),
        ("transformMap", 3 | 4) => (Macro::TransformMap, 2),
        ("transformMapEntry", 3 | 4) => (Macro::TransformMapEntry, 2),
        ("optMap", 2) => (Macro::OptMap, 1),
        ("optFlatMap", 2) => (Macro::OptFlatMap, 1),
        _ => return None,
    })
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

fn comprehension(
    kind: Macro,
    variables: usize,
    range: Expr,
    mut args: Vec<Expr>,
) -> Result<Kind, Fault> {
    let not_a_name = match (kind, variables) {
        (Macro::Map | Macro::Filter, 1) => "argument is not an identifier",
        (Macro::OptMap, _) => "optMap() variable name must be a simple identifier",
        (Macro::OptFlatMap, _) => "optFlatMap() variable name must be a simple identifier",
        _ => "argument must be a simple name",
    };
    let variable = |argument: &Expr| match &argument.kind {
        Kind::Ident(name)
            if name == ACCUMULATOR && !matches!(kind, Macro::OptMap | Macro::OptFlatMap) =>
        {
            Err(fault(
                argument,
                "this name is reserved: choose another",
                "iteration variable overwrites accumulator variable",
            ))
        }
        Kind::Ident(name) => Ok(name.clone()),
        _ => Err(fault(
            argument,
            "expected the name of a new variable, such as `x`",
            not_a_name,
        )),
    };
    let first = variable(&args[0])?;
    let second = (variables == 2).then(|| variable(&args[1])).transpose()?;
    if second.as_ref() == Some(&first) {
        let servers = format!("duplicate variable name: {first}");
        return Err(fault(
            &args[1],
            "the two variables need different names",
            &servers,
        ));
    }
    let body = args.remove(args.len() - 1);
    let filter = args.into_iter().nth(variables);
    Ok(Kind::Comprehension(Box::new(Comprehension {
        kind,
        range,
        first,
        second,
        filter,
        body,
    })))
}

fn fault(argument: &Expr, ours: &str, servers: &str) -> Fault {
    Fault {
        anchor: Some(argument.anchor),
        ..Fault::new(argument.span.clone(), ours, servers)
    }
}
