use kindsmith::Schema;

#[derive(Schema)]
struct Thing {
    #[schema(lenght = 1..=5)]
    name: String,
    #[rule("self > 0", mesage = "too few")]
    size: u8,
    #[schema(colour = "red")]
    tint: u8,
}

fn main() {}
