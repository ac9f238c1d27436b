use kindsmith::Schema;

#[derive(Schema)]
#[column]
struct Thing {
    #[serde(skip)]
    #[schema(length = ..=5)]
    cache: String,
}

#[derive(Schema)]
enum Power {
    #[rule("true")]
    On,
}

fn main() {}
