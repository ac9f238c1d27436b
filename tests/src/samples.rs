//! The Rust samples of the manual, as doctests.

#[doc = include_str!("../../README.md")]
mod readme {}

#[doc = include_str!("../../docs/built-in-kinds.md")]
mod built_in_kinds {}

#[doc = include_str!("../../docs/cases.md")]
mod cases {}

#[doc = include_str!("../../docs/compositions.md")]
mod compositions {}

#[doc = include_str!("../../docs/config-files.md")]
mod config_files {}

#[doc = include_str!("../../docs/conversion.md")]
mod conversion {}

#[doc = include_str!("../../docs/crossplane.md")]
mod crossplane {}

#[doc = include_str!("../../docs/emitters.md")]
mod emitters {}

#[doc = include_str!("../../docs/gates.md")]
mod gates {}

#[doc = include_str!("../../docs/kubernetes-types.md")]
mod kubernetes_types {}

#[doc = include_str!("../../docs/packaging.md")]
mod packaging {}

#[doc = include_str!("../../docs/validate.md")]
mod validate {}
