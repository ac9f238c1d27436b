use kindsmith::Schema;

#[derive(Schema)]
struct Thing {
    #[serde(skip_serializing)]
    secret: String,
    #[serde(rename(serialize = "a", deserialize = "b"))]
    name: String,
}

fn main() {}
