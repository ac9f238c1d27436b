use kindsmith::Schema;

#[derive(Schema)]
struct Thing {
    #[serde(with = "hex")]
    key: Vec<u8>,
}

#[derive(Schema)]
#[serde(try_from = "String")]
struct Url(String);

#[derive(Schema)]
#[serde(remote = "std::time::Duration")]
struct Length {
    secs: u64,
}

fn main() {}
