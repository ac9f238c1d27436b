use kindsmith::Schema;

#[derive(Schema)]
struct Scaling {
    #[schema(rang = 1..=5)]
    min: u8,
}

#[derive(Schema)]
struct Thing {
    day: Scaling,
    night: Option<Scaling>,
}

fn main() {}
