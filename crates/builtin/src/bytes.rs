//! Bytes in base64, as Go reads them.

use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use base64::{DecodeError, Engine, alphabet};

/// Go demands the padding, but does not mind set bits in it.
const ENGINE: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

/// Line breaks are skipped. The error is Go's message, which never shows the text.
pub(crate) fn from_base64(text: &str) -> Result<Vec<u8>, String> {
    let is_symbol = |byte: &u8| !b"\r\n".contains(byte);
    let symbols: Vec<u8> = text.bytes().filter(is_symbol).collect();
    ENGINE.decode(&symbols).map_err(|error| {
        let is_foreign = |c: char| !c.is_ascii_alphanumeric() && !"+/=\r\n".contains(c);
        let offset = text.find(is_foreign).unwrap_or(match error {
            DecodeError::InvalidByte(offset, _) => offset,
            _ if text.ends_with('=') => text.len(),
            _ => text.len() - symbols.len() % 4,
        });
        format!("illegal base64 data at input byte {offset}")
    })
}
