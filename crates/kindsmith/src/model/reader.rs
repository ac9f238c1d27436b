//! The `Deserialize` of a Rust type, without the type.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::context::short_name;
use crate::wire;

/// Reads values as a Rust type does whose schema was not derived from its fields.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Reader(fn(Value) -> Result<(), String>);

impl Reader {
    pub(crate) fn of<T: DeserializeOwned>() -> Self {
        Self(|value| wire::read::<T>(&short_name(std::any::type_name::<T>()), value).map(drop))
    }

    /// Reads `value`. The error names the type, and the field in it that is at fault.
    pub fn read(self, value: Value) -> Result<(), String> {
        self.0(value)
    }
}
