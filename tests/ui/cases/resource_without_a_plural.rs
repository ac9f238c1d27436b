use kindsmith::{Resource, Schema};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, Schema, Resource)]
#[resource(group = "example.com", version = "v1", kind = "Thing")]
struct Thing {}

fn main() {}
