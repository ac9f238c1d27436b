use kindsmith::Schema;

#[derive(Schema)]
struct Thing {
    #[score(with = port, path = "service.ports.http")]
    port: u16,
}

fn port(_: String, _: &mut kindsmith::score::Writer) {}

fn main() {}
