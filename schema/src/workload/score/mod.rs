//! The parts of the Score mapping for which a path is not enough. Each `write` stands beside its
//! `read`, and generating checks on the examples that they agree.

pub(super) mod dependencies;
pub(super) mod ports;
pub(super) mod probes;
pub(super) mod route;
pub(super) mod size;

/// The keys of a place in the one container.
fn main<'a>(keys: &[&'a str]) -> Vec<&'a str> {
    [&["containers", "main"], keys].concat()
}
