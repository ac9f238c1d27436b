//! The limits on a template's output and on its values.

/// The most bytes that one template may write, and that one value may take.
pub(super) const MAX_OUTPUT: usize = 16 << 20;

/// The fewest bytes that a value counts for.
pub(super) const NODE_SIZE: usize = 16;

/// How deeply lists and maps may nest.
const MAX_DEPTH: usize = 500;

/// Passes `size` on, unless it is too large for a value. A function whose result can be much larger
/// than its arguments calls this before it builds the result.
pub(super) fn within_limit(size: usize) -> Result<usize, String> {
    if size > MAX_OUTPUT {
        return Err("a value would be larger than 16 MiB".to_owned());
    }
    Ok(size)
}

pub(super) fn check_depth(depth: usize) -> Result<(), String> {
    if depth > MAX_DEPTH {
        return Err("a value nests too deeply, or holds itself".to_owned());
    }
    Ok(())
}
