//! Runs one Go template on gotmpl, and corrects where gotmpl differs from Go.
//!
//! gotmpl parses, and runs the control flow. In between, [`rewrite`] sends each read, call and
//! print through the [`Machine`], which adds positions, limits and Go's shared maps.

mod failure;
mod machine;
mod parse;
mod rewrite;

use std::collections::HashSet;
use std::sync::{Arc, Mutex, PoisonError};
use std::{fmt, thread};

use gotmpl::{Template, TemplateError, Value};

use self::failure::Failure;
use self::machine::{MAX_STEPS, Machine};
use super::dialect::Dialect;
use super::functions::{self, value};
use super::limits::MAX_OUTPUT;
use super::maps::{self, Maps};

/// Enough for the deepest nesting that the limits allow, in a debug build.
const STACK_BYTES: usize = 128 << 20;

/// The data that templates read as `.`. They cannot change it.
#[derive(Clone, Debug)]
pub struct Context {
    root: Value,
    maps: Arc<HashSet<maps::Address>>,
    dialect: Dialect,
}

impl Context {
    /// A context that holds `data`, for [strict](Dialect::Strict) templates. Whole numbers stay
    /// integers.
    pub fn new(data: &serde_json::Value) -> Self {
        Self::in_dialect(data, Dialect::Strict)
    }

    /// A context that holds `data`, for templates in `dialect`.
    pub fn in_dialect(data: &serde_json::Value, dialect: Dialect) -> Self {
        let numbers = match dialect {
            Dialect::Strict => value::Numbers::AsWritten,
            Dialect::Kubara => value::Numbers::Floats,
        };
        let root = value::from_json(data, numbers);
        let maps = Arc::new(maps::addresses(&root));
        Self {
            root,
            maps,
            dialect,
        }
    }
}

/// Runs a template on a thread of its own, which has a large stack and contains gotmpl's panics.
pub(super) fn execute(source: &str, context: &Context) -> Result<String, Failure> {
    thread::scope(|scope| {
        let worker = thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, || run(source, context))
            .map_err(|error| Failure::new(0, format!("cannot start: {error}")))?;
        let crashed = |_| Err(Failure::new(0, "the template engine failed on this file"));
        worker.join().unwrap_or_else(crashed)
    })
}

fn run(source: &str, context: &Context) -> Result<String, Failure> {
    let mut template = Template::new("").max_range_iters(MAX_STEPS);
    for (name, body) in parse::parse(source)? {
        template = template.add_parse_tree(&name, rewrite::rewrite(body, source)?);
    }
    let maps = Maps::new(context.maps.clone());
    let machine = Arc::new(Mutex::new(Machine::new(maps, context.dialect)));
    for (name, function) in machine::INTRINSICS {
        template = template.func(name, bind(&machine, function));
    }
    for (name, function) in functions::all() {
        let call = move |machine: &mut Machine, args: &[Value]| machine.call(name, function, args);
        template = template.func(name, bind(&machine, call));
    }

    let mut output = LimitedOutput(String::new());
    match template.execute_template_fmt(&mut output, parse::MAIN, &context.root) {
        Ok(()) => Ok(output.0),
        Err(error) => {
            let machine = machine.lock().unwrap_or_else(PoisonError::into_inner);
            Err(Failure::new(machine.offset, describe(error)).hint(machine.hint.clone()))
        }
    }
}

/// Turns a method of `machine` into a function that gotmpl can call.
fn bind<F>(
    machine: &Arc<Mutex<Machine>>,
    function: F,
) -> impl Fn(&[Value]) -> gotmpl::Result<Value> + Send + Sync + use<F>
where
    F: Fn(&mut Machine, &[Value]) -> functions::Outcome + Send + Sync,
{
    let machine = machine.clone();
    move |args| {
        let mut machine = machine.lock().unwrap_or_else(PoisonError::into_inner);
        function(&mut machine, args).map_err(TemplateError::Exec)
    }
}

fn describe(error: TemplateError) -> String {
    match error {
        TemplateError::Exec(message) => message,
        TemplateError::Write => "the output is larger than 16 MiB".to_owned(),
        TemplateError::RangeIterLimit => machine::too_many_steps(),
        TemplateError::RecursionLimit => "templates and blocks nest too deeply".to_owned(),
        other => other.to_string(),
    }
}

/// Refuses the write that would take it past [`MAX_OUTPUT`].
struct LimitedOutput(String);

impl fmt::Write for LimitedOutput {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.0.len() + text.len() > MAX_OUTPUT {
            return Err(fmt::Error);
        }
        self.0.push_str(text);
        Ok(())
    }
}
