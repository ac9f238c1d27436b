//! `peer-validator CRD MANIFESTS`: serde_yaml, jsonschema and kube-cel, with everything compiled once.

use std::error::Error;
use std::{env, fs};

use serde::Deserialize;
use serde_json::Value;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, crd, manifests] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: peer-validator CRD MANIFESTS".into());
    };
    let crd: Value = serde_yaml::from_str(&fs::read_to_string(crd)?)?;
    let mut versions = crd["spec"]["versions"].as_array().into_iter().flatten();
    let stored = versions.find(|version| version["storage"] == true);
    let schema = &stored.ok_or("no stored version")?["schema"]["openAPIV3Schema"];
    let keywords = jsonschema::draft4::new(schema)?;
    let (rules, cel) = (kube_cel::compile_schema(schema), kube_cel::Validator::new());

    let (mut valid, mut invalid) = (0, 0);
    for document in serde_yaml::Deserializer::from_str(&fs::read_to_string(manifests)?) {
        let object = Value::deserialize(document)?;
        match keywords.is_valid(&object) & cel.validate_compiled(&rules, &object, None).is_ok() {
            true => valid += 1,
            false => invalid += 1,
        }
    }
    println!("{valid} valid, {invalid} invalid");
    Ok(())
}
