//! `peer-validator CRD MANIFESTS`: serde_yaml, jsonschema and kube-cel, all compiled once.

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
    let rules = kube_cel::compile_schema(schema);
    let cel = kube_cel::Validator::new();

    let mut valid = 0;
    let mut invalid = 0;
    for document in serde_yaml::Deserializer::from_str(&fs::read_to_string(manifests)?) {
        let object = Value::deserialize(document)?;
        let meets_keywords = keywords.is_valid(&object);
        let meets_rules = cel.validate_compiled(&rules, &object, None).is_ok();
        if meets_keywords && meets_rules {
            valid += 1;
        } else {
            invalid += 1;
        }
    }
    println!("{valid} valid, {invalid} invalid");
    Ok(())
}
