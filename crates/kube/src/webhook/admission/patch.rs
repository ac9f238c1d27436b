//! Turns what a defaulting function changed into a JSON Patch.
//!
//! The Rust type may drop fields that the server sent and spell others in another way. So the patch
//! holds only the difference that the function made, at places that exist in what was sent.

use serde::Serialize;
use serde_json::Value;

#[derive(Debug, Serialize)]
#[serde(tag = "op", rename_all = "lowercase")]
pub(super) enum Operation {
    Add { path: String, value: Value },
    Replace { path: String, value: Value },
    Remove { path: String },
}

/// One place in the object.
#[derive(Clone, Copy)]
pub(super) struct Change<'a> {
    /// What the server sent.
    pub(super) sent: &'a Value,
    /// The same, after a round trip through the Rust type.
    pub(super) before: &'a Value,
    /// What the function made of that.
    pub(super) after: &'a Value,
}

impl Change<'_> {
    pub(super) fn operations(self) -> Vec<Operation> {
        let mut operations = Vec::new();
        self.collect("", &mut operations);
        operations
    }

    fn collect(self, path: &str, operations: &mut Vec<Operation>) {
        if self.before == self.after {
            return;
        }
        match (self.sent, self.before, self.after) {
            (Value::Object(sent), Value::Object(before), Value::Object(after)) => {
                for key in before.keys() {
                    if sent.contains_key(key) && !after.contains_key(key) {
                        let path = join(path, key);
                        operations.push(Operation::Remove { path });
                    }
                }
                for (key, after) in after {
                    let path = join(path, key);
                    match (sent.get(key), before.get(key)) {
                        (Some(sent), Some(before)) => {
                            Change {
                                sent,
                                before,
                                after,
                            }
                            .collect(&path, operations);
                        }
                        (None, Some(before)) if before == after => {}
                        _ => {
                            let value = after.clone();
                            operations.push(Operation::Add { path, value });
                        }
                    }
                }
            }
            // A set or a sorted list may be in another order than it was sent in.
            (Value::Array(sent), Value::Array(before), Value::Array(after))
                if are_same_items(sent, before) && before.len() <= after.len() =>
            {
                for (index, after) in after.iter().enumerate() {
                    let path = format!("{path}/{index}");
                    if let (Some(sent), Some(before)) = (sent.get(index), before.get(index)) {
                        Change {
                            sent,
                            before,
                            after,
                        }
                        .collect(&path, operations);
                    } else {
                        let value = after.clone();
                        operations.push(Operation::Add { path, value });
                    }
                }
            }
            _ => operations.push(Operation::Replace {
                path: path.to_owned(),
                value: self.after.clone(),
            }),
        }
    }
}

fn are_same_items(sent: &[Value], read: &[Value]) -> bool {
    sent.len() == read.len() && sent.iter().zip(read).all(|(sent, read)| agree(sent, read))
}

/// Whether two values are equal wherever both have a field.
fn agree(sent: &Value, read: &Value) -> bool {
    match (sent, read) {
        (Value::Object(sent), Value::Object(read)) => read
            .iter()
            .all(|(key, read)| sent.get(key).is_none_or(|sent| agree(sent, read))),
        (Value::Array(sent), Value::Array(read)) => are_same_items(sent, read),
        // A float reads `1`, and writes `1.0`.
        (Value::Number(sent), Value::Number(read)) if read.is_f64() => {
            sent.as_f64() == read.as_f64()
        }
        _ => sent == read,
    }
}

/// Extends a JSON Pointer.
fn join(path: &str, key: &str) -> String {
    format!("{path}/{}", key.replace('~', "~0").replace('/', "~1"))
}
