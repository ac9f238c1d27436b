use kindsmith::Schema;

#[derive(Schema)]
#[serde(tag = "type")]
enum Store {
    Disk,
    #[serde(other)]
    Unknown,
}

#[derive(Schema)]
enum Size {
    Small,
    #[serde(untagged)]
    Exact(u8),
}

#[derive(Schema)]
#[serde(field_identifier)]
enum Key {
    Name,
}

fn main() {}
