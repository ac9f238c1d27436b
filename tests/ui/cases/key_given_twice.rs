use kindsmith::Schema;

#[derive(Schema)]
struct Thing {
    #[schema(length = 1..)]
    #[schema(length = ..=5)]
    name: String,
}

fn main() {}
