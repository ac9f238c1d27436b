//! `range` on a quantity or a duration. `minimum` and `maximum` ignore text, so it becomes a rule.

use std::ops::Bound;

use kindsmith_go::time::{format_duration, parse_lenient_duration};

use super::Annotated;
use crate::Quantity;
use crate::derive::rules::lowered;
use crate::derive::{Bounds, Number, Site};

/// The server prices parsing a quantity by the length of its text.
const LONGEST_QUANTITY: i64 = 64;

/// One end of a range.
struct Limit {
    /// How a value must compare with it, in CEL.
    operator: &'static str,
    /// The same in words.
    relation: &'static str,
    /// The limit as it was written.
    text: String,
}

impl Annotated<'_> {
    pub(super) fn quantity_range(mut self, site: Site, bounds: Bounds) -> Self {
        let limits = limits(bounds);
        let mut of_integer = Vec::new();
        let mut of_text = vec!["isQuantity(self)".to_owned()];
        for Limit { operator, text, .. } in &limits {
            let Ok(limit) = text.parse::<Quantity>() else {
                let hint = r#"write a bound such as `2`, `"500m"` or `"1Gi"`"#;
                return self.refuse(site, format!("`{text}` is no quantity"), hint);
            };
            of_integer.push(format!("double(self) {operator} {:?}", limit.to_f64()));
            of_text.push(format!(
                "quantity(self).compareTo(quantity('{text}')) {operator} 0"
            ));
        }

        let (of_integer, of_text) = (of_integer.join(" && "), of_text.join(" && "));
        let rule = format!("type(self) == int ? {of_integer} : {of_text}");
        self.node.max_length.get_or_insert(LONGEST_QUANTITY);
        self.with_range_rule(site, rule, &limits)
    }

    pub(super) fn duration_range(self, site: Site, bounds: Bounds) -> Self {
        let limits = limits(bounds);
        let mut tests = Vec::new();
        for Limit { operator, text, .. } in &limits {
            let Ok(nanoseconds) = parse_lenient_duration(text) else {
                let hint = r#"write a bound such as `"90s"` or `"1h30m"`"#;
                return self.refuse(site, format!("`{text}` is no duration"), hint);
            };
            let limit = format_duration(nanoseconds);
            tests.push(format!("self {operator} duration('{limit}')"));
        }
        self.with_range_rule(site, tests.join(" && "), &limits)
    }

    fn with_range_rule(mut self, site: Site, rule: String, limits: &[Limit]) -> Self {
        let demands: Vec<_> = limits
            .iter()
            .map(|limit| format!("{} {}", limit.relation, limit.text))
            .collect();
        if !demands.is_empty() {
            let message = format!("must be {}", demands.join(" and "));
            let rule = lowered(rule, message, Some(site.into()));
            self.node.rules.push(rule);
        }
        self
    }
}

fn limits(bounds: Bounds) -> Vec<Limit> {
    let limit = |operator, relation, number: Number| {
        Some(Limit {
            operator,
            relation,
            text: number.to_string(),
        })
    };
    let lower = match bounds.start {
        Bound::Included(number) => limit(">=", "at least", number),
        Bound::Excluded(number) => limit(">", "above", number),
        Bound::Unbounded => None,
    };
    let upper = match bounds.end {
        Bound::Included(number) => limit("<=", "at most", number),
        Bound::Excluded(number) => limit("<", "below", number),
        Bound::Unbounded => None,
    };
    lower.into_iter().chain(upper).collect()
}
