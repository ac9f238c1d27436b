//! The two ways of reading a template.

/// How a template is read, where Go programs differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// Reading an absent key is an error. `toYaml` and `fromJson` are Helm's.
    #[default]
    Strict,
    /// As kubara reads it: an absent key is nil, and so is each key below it. The numbers of the
    /// context are floats, `toYaml` is that of Go's yaml.v3, and `fromJson` is Sprig's.
    Kubara,
}
