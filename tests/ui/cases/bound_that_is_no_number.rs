use kindsmith::Schema;

#[derive(Schema)]
struct Thing {
    #[schema(range = 'a'..=5)]
    size: u8,
}

fn main() {}
