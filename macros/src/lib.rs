//! The derives of the `kindsmith` crate, which re-exports and documents them.
//!
//! A derive reads its item into a small tree, refuses what no CRD can say, and expands the rest
//! into plain calls. What depends on other types or on constants is checked when those calls run.

mod attr;
mod errors;
mod expand;
mod item;
mod kube_attribute;
mod resource;
mod serde_support;

use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

use crate::errors::Errors;

/// Implements `kindsmith::Schema` and `schemars::JsonSchema`.
#[proc_macro_derive(Schema, attributes(schema, rule, column, score, contract, serde))]
pub fn derive_schema(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    let mut errors = Errors::default();
    let item = item::read(&input, &mut errors);
    // The impls are emitted even after an error, so that a typo does not break each use of the
    // type.
    let mut output = expand::schema(&input, item.filter(|_| errors.is_empty()).as_ref());
    output.extend(errors.into_compile_errors());
    output.into()
}

/// Implements `kindsmith::Resource`.
#[proc_macro_derive(Resource, attributes(resource))]
pub fn derive_resource(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    let mut errors = Errors::default();
    let mut output = resource::derive(&input, &mut errors);
    output.extend(errors.into_compile_errors());
    output.into()
}
