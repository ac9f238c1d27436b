//! One way in which an environment allows fewer values of a field.

use std::ops::Bound;

use serde_json::Value;

use crate::derive::refresh_description;
use crate::diagnostic::Location;
use crate::model::{Node, Type};

#[derive(Clone, Debug)]
pub(super) enum Narrowing {
    Without(Vec<Value>),
    Only(Vec<Value>),
    Range(Bound<f64>, Bound<f64>),
    Length(Option<i64>, Option<i64>),
}

/// Why a field cannot be narrowed, as the end of a sentence that starts with its path.
type Refusal = &'static str;

impl Narrowing {
    /// Narrows `field`. What the checks then find wrong with it is blamed on `site`.
    pub(super) fn apply(&self, field: &mut Node, site: &Location) -> Result<(), Refusal> {
        match self {
            Self::Without(values) => {
                let mut allowed = field.innermost().allowed.clone();
                allowed.retain(|value| !values.contains(value));
                set_values(field.innermost_mut(), allowed, site)?;
            }
            Self::Only(values) => set_values(field.innermost_mut(), values.clone(), site)?,
            Self::Range(start, end) => set_range(field, *start, *end, site)?,
            Self::Length(least, most) => set_length(field, *least, *most, site)?,
        }
        blame(field, &["default"], site);
        Ok(())
    }

    /// A value to remove that none of `fields` has. One that only some of them lack is fine.
    pub(super) fn stray_value(&self, fields: &[&mut Node]) -> Option<&Value> {
        let Self::Without(values) = self else {
            return None;
        };
        let is_known = |value| {
            fields
                .iter()
                .any(|it| it.innermost().allowed.contains(value))
        };
        values.iter().find(|value| !is_known(value))
    }
}

fn set_values(field: &mut Node, allowed: Vec<Value>, site: &Location) -> Result<(), Refusal> {
    if allowed.is_empty() && field.allowed.is_empty() {
        return Err("is no enum, so no value can be removed");
    }
    field.allowed = allowed;
    if field.allowed.is_empty() {
        return Err("would have no value left");
    }
    refresh_description(field);
    blame(field, &["enum"], site);
    Ok(())
}

fn set_range(
    field: &mut Node,
    start: Bound<f64>,
    end: Bound<f64>,
    site: &Location,
) -> Result<(), Refusal> {
    if field.is_quantity() {
        return Err("is a quantity, whose text a `range` of an environment would not check");
    }
    if !field.is(Type::Integer) && !field.is(Type::Number) && !field.int_or_string {
        return Err("is no number, so it has no `range`");
    }
    if let Bound::Included(minimum) | Bound::Excluded(minimum) = start {
        field.minimum = Some(minimum);
        field.exclusive_minimum = matches!(start, Bound::Excluded(_));
    }
    if let Bound::Included(maximum) | Bound::Excluded(maximum) = end {
        field.maximum = Some(maximum);
        field.exclusive_maximum = matches!(end, Bound::Excluded(_));
    }
    blame(field, &["minimum", "maximum"], site);
    Ok(())
}

fn set_length(
    field: &mut Node,
    least: Option<i64>,
    most: Option<i64>,
    site: &Location,
) -> Result<(), Refusal> {
    let Some(bounds) = field.length_bounds_mut() else {
        return Err("is no string, list or map, so it has no `length`");
    };
    *bounds.min = least.or(*bounds.min);
    *bounds.max = most.or(*bounds.max);
    let keywords = bounds.keywords;
    blame(field, &keywords, site);
    Ok(())
}

fn blame(field: &mut Node, keywords: &[&'static str], site: &Location) {
    for keyword in keywords {
        field.notes.origins.record(keyword, site.clone());
    }
}
