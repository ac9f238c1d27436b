//! The bounds of a number, and of the length of a string, list or map. The tighter one wins.

use std::ops::Bound;

use super::Annotated;
use crate::derive::{Bounds, Number, Site};
use crate::model::Type;

/// A `minimum` or a `maximum`.
struct Limit {
    value: f64,
    is_exclusive: bool,
}

/// What is wrong with a bound, and the hint.
type BadBound = (String, &'static str);

impl Annotated<'_> {
    pub fn range(self, site: Site, bounds: Bounds) -> Self {
        self.bound_value(site, "range", bounds)
    }

    pub fn exclusive_minimum(self, site: Site, minimum: impl Into<Number>) -> Self {
        let bounds = Bounds {
            start: Bound::Excluded(minimum.into()),
            end: Bound::Unbounded,
        };
        self.bound_value(site, "exclusive_minimum", bounds)
    }

    pub fn multiple_of(self, site: Site, factor: impl Into<Number>) -> Self {
        if self.host().is_quantity() {
            let message = "`multiple_of` would not check a quantity that is written as text";
            return self.refuse(site, message, "say it in a `#[rule]`, or use an integer");
        }
        if !self.holds_numbers() {
            return self.wrong_type(site, "multiple_of", "a number", "remove it");
        }
        let Some(factor) = factor.into().as_bound().filter(|&factor| factor > 0.0) else {
            let message = "`multiple_of` must be above 0";
            return self.refuse(site, message, "use a positive factor");
        };
        if factor.fract() != 0.0 && self.node.is(Type::Integer) {
            let message = "the server cuts the factor of an integer to a whole number";
            return self.refuse(site, message, "use a whole factor");
        }
        self.add_keyword("multipleOf", site, |node| &mut node.multiple_of, factor)
    }

    pub fn length(mut self, site: Site, bounds: Bounds) -> Self {
        let Some((least, most)) = inclusive_lengths(bounds) else {
            let message = "a length is a whole number from 0 up";
            return self.refuse(site, message, "write it as `length = 1..=63`");
        };

        let Some(current) = self.node.length_bounds_mut() else {
            let hint = "bound a number with `range`";
            return self.wrong_type(site, "length", "a string, list or map", hint);
        };

        let [min_keyword, max_keyword] = current.keywords;
        let mut tightened = Vec::new();
        if least.is_some_and(|least| current.min.is_none_or(|min| least > min)) {
            *current.min = least;
            tightened.push(min_keyword);
        }
        if most.is_some_and(|most| current.max.is_none_or(|max| most < max)) {
            *current.max = most;
            tightened.push(max_keyword);
        }
        for keyword in tightened {
            self.node.notes.origins.record(keyword, site);
        }
        self
    }

    fn bound_value(mut self, site: Site, key: &str, bounds: Bounds) -> Self {
        if self.node.is_quantity() {
            return self.quantity_range(site, bounds);
        }
        if self.host().is_quantity() {
            let message = format!("in a branch, `{key}` would not check a quantity that is text");
            return self.refuse(site, message, "say it in a `#[rule]`");
        }
        if self.node.format.as_deref() == Some("duration") && self.host.is_none() {
            return self.duration_range(site, bounds);
        }
        if !self.holds_numbers() {
            let hint = "bound a string, list or map with `length`";
            return self.wrong_type(site, key, "a number", hint);
        }

        let (lower, upper) = match (self.limit(bounds.start), self.limit(bounds.end)) {
            (Ok(lower), Ok(upper)) => (lower, upper),
            (Err((message, hint)), _) | (_, Err((message, hint))) => {
                return self.refuse(site, message, hint);
            }
        };
        if let Some(lower) = lower {
            self.raise_minimum(site, lower);
        }
        if let Some(upper) = upper {
            self.lower_maximum(site, upper);
        }
        self
    }

    /// `bound` as the server will hold it.
    fn limit(&self, bound: Bound<Number>) -> Result<Option<Limit>, BadBound> {
        let (Bound::Included(number) | Bound::Excluded(number)) = bound else {
            return Ok(None);
        };
        if let Number::Text(text) = number {
            let message = format!("the bound {text:?} is no number");
            return Err((
                message,
                "only a quantity or a duration has a bound in quotes",
            ));
        }
        let Some(value) = number.as_bound() else {
            let message = "the server keeps a bound as a 64-bit float, which cannot hold this one";
            return Err((message.to_owned(), "round it, or compare in a `#[rule]`"));
        };
        if value.fract() != 0.0 && self.node.is(Type::Integer) {
            let message = format!(
                "the server cuts the bound of an integer to a whole number, and {value} is none"
            );
            return Err((message, "use a whole bound"));
        }
        Ok(Some(Limit {
            value,
            is_exclusive: matches!(bound, Bound::Excluded(_)),
        }))
    }

    fn raise_minimum(&mut self, site: Site, limit: Limit) {
        let node = &mut self.node;
        if node.minimum.is_some_and(|current| current > limit.value) {
            return;
        }
        let stays_exclusive = node.minimum == Some(limit.value) && node.exclusive_minimum;
        node.minimum = Some(limit.value);
        node.exclusive_minimum = limit.is_exclusive || stays_exclusive;
        node.notes.origins.record("minimum", site);
    }

    fn lower_maximum(&mut self, site: Site, limit: Limit) {
        let node = &mut self.node;
        if node.maximum.is_some_and(|current| current < limit.value) {
            return;
        }
        let stays_exclusive = node.maximum == Some(limit.value) && node.exclusive_maximum;
        node.maximum = Some(limit.value);
        node.exclusive_maximum = limit.is_exclusive || stays_exclusive;
        node.notes.origins.record("maximum", site);
    }

    fn holds_numbers(&self) -> bool {
        self.node.is(Type::Integer) || self.node.is(Type::Number) || self.node.int_or_string
    }
}

/// The least and the greatest length in `bounds`; `None` if an end is no length.
fn inclusive_lengths(bounds: Bounds) -> Option<(Option<i64>, Option<i64>)> {
    let least = match bounds.start {
        Bound::Unbounded => None,
        Bound::Included(number) => Some(number.as_length()?),
        Bound::Excluded(number) => Some(number.as_length()?.checked_add(1)?),
    };
    let most = match bounds.end {
        Bound::Unbounded => None,
        Bound::Included(number) => Some(number.as_length()?),
        Bound::Excluded(number) => Some(number.as_length().filter(|&length| length > 0)? - 1),
    };
    Some((least, most))
}
