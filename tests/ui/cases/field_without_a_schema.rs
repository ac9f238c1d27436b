use kindsmith::Schema;

#[derive(Schema)]
struct Thing {
    inner: Inner,
}

struct Inner;

fn main() {}
