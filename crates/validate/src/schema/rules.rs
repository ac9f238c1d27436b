//! The CEL rules of one schema node, compiled on first use.

use std::sync::OnceLock;

use kindsmith::model::{Node, Rule};
use kindsmith_cel::{Dialect, Options, Program, Purpose, Shape, compile};
use kindsmith_core_schemas::{Feature, Release};

pub(crate) struct Rules {
    declared: Vec<Rule>,
    shape: Option<Shape>,
    dialect: Dialect,
    compiled: OnceLock<Vec<CompiledRule>>,
}

pub(crate) struct CompiledRule {
    /// An error here means that the server would not have taken the definition.
    pub(crate) check: Result<Program, String>,
    pub(crate) message: Option<Program>,
}

impl Rules {
    pub(super) fn of(node: &Node, shape: Option<Shape>, release: Release) -> Option<Self> {
        if node.rules.is_empty() {
            return None;
        }
        let mut declared = node.rules.clone();
        if !release.has(Feature::OptionalOldSelf) {
            for rule in &mut declared {
                rule.optional_old_self = None;
            }
        }
        Some(Self {
            declared,
            shape,
            dialect: Dialect::for_stored_rules(release),
            compiled: OnceLock::new(),
        })
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&Rule, &CompiledRule)> {
        let compile_all = || {
            self.declared
                .iter()
                .map(|rule| self.compile(rule))
                .collect()
        };
        self.declared
            .iter()
            .zip(self.compiled.get_or_init(compile_all))
    }

    fn compile(&self, rule: &Rule) -> CompiledRule {
        let program = |source: &str, purpose| {
            let shape = self.shape.as_ref().ok_or("the value has no CEL type")?;
            let optional_old_self = rule.optional_old_self == Some(true);
            let options = Options {
                purpose,
                optional_old_self,
                dialect: self.dialect,
            };
            compile(source, shape, options).map_err(|error| error.message)
        };
        let message = rule.message_expression.as_deref();
        CompiledRule {
            check: program(&rule.rule, Purpose::Rule),
            message: message.and_then(|source| program(source, Purpose::Message).ok()),
        }
    }
}
