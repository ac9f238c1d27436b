use kindsmith::{Resource, Schema};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, Schema, Resource)]
#[resource(group = "example.com", version = "v1", kind = "Thing", plural = "things")]
struct Thing<T> {
    inner: T,
}

fn main() {}
