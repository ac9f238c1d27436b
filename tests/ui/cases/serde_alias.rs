use kindsmith::Schema;

#[derive(Schema)]
struct Thing {
    #[serde(alias = "title")]
    name: String,
}

fn main() {}
