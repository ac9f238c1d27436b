//! Declarations: structs, enums, newtypes and constants.

use super::members::{self, Members};
use super::{Printer, indented};
use crate::attribute::Meta;
use crate::layout::{Item, Module};
use crate::lower::OF_KINDSMITH;
use crate::shape::{Body, OBJECT, ShapeId, Slot, Ty, VALUE, Version};
use crate::{literal, names};

impl<'a> Printer<'a> {
    pub(super) fn item(&mut self, item: Item<'a>, name: &str) -> String {
        match item {
            Item::Type(id) => self.declaration(id, name),
            Item::Constant(constant) => {
                let visibility = if self.module == Module::Shared {
                    "pub(crate) "
                } else {
                    ""
                };
                format!(
                    "{visibility}const {name}: &str = {};\n",
                    indented(&literal::string(&constant.text)).trim_start()
                )
            }
        }
    }

    fn declaration(&mut self, id: ShapeId, name: &str) -> String {
        let shape = &self.api[id];
        let resource = self.resource(id);
        let (doc, attributes) = self.attributes(&shape.attributes, 0);
        let (serde, body) = match &shape.body {
            Body::Struct { fields, is_open } => self.structure(name, fields, *is_open),
            Body::Enum(values) => self.enumeration(name, values),
            Body::Newtype(inner) => (
                None,
                format!("pub struct {name}(pub {});\n", self.ty(inner)),
            ),
        };
        let derives = self.derives(&shape.body, resource.is_some());
        let serde = self.attribute("serde", serde.as_slice(), 0);
        let (alias, resource) = resource
            .map(|(kind, version)| (self.alias(kind, name), self.resource_keys(version)))
            .unwrap_or_default();
        [alias, doc, derives, resource, serde, attributes, body].concat()
    }

    /// The kind and version whose type is `id`.
    fn resource(&self, id: ShapeId) -> Option<(&'a str, &'a Version)> {
        let Module::Version(kind, version) = self.module else {
            return None;
        };
        let kind = &self.api.kinds[kind];
        Some((kind.name.as_str(), &kind.versions[version]))
            .filter(|(_, version)| version.spec.ty == Ty::Shape(id))
    }

    fn alias(&mut self, kind: &str, spec: &str) -> String {
        let object = self.using("kindsmith", "Object");
        format!(
            "/// A whole `{kind}`.\npub type {} = {object}<{spec}>;\n\n",
            names::alias(kind)
        )
    }

    fn resource_keys(&mut self, version: &'a Version) -> String {
        let mut attributes: Vec<_> = version
            .keys
            .iter()
            .map(|keys| self.attribute("resource", keys, 0))
            .collect();
        if let Some(status) = &version.status {
            attributes.insert(
                1,
                format!("#[resource(status = {})]\n", self.ty(&status.ty)),
            );
        }
        attributes.concat()
    }

    fn derives(&mut self, body: &Body, is_resource: bool) -> String {
        let mut traits = match body {
            Body::Enum(_) => vec!["Clone", "Copy", "Debug", "PartialEq", "Eq"],
            Body::Struct { fields, .. } if fields.iter().all(|(_, field)| field.is_optional) => {
                vec!["Clone", "Debug", "Default", "PartialEq"]
            }
            _ => vec!["Clone", "Debug", "PartialEq"],
        };
        traits.extend([
            self.using("serde", "Serialize"),
            self.using("serde", "Deserialize"),
            self.using("kindsmith", "Schema"),
        ]);
        traits.extend(is_resource.then(|| self.using("kindsmith", "Resource")));
        format!("#[derive({})]\n", traits.join(", "))
    }

    /// Its key of `#[serde]`, and its text.
    fn structure(
        &mut self,
        name: &str,
        fields: &'a [(String, Slot)],
        is_open: bool,
    ) -> (Option<Meta>, String) {
        let Members {
            rename_all,
            members,
            mut scope,
        } = members::fields(fields.iter().map(|(name, _)| name));
        let mut lines = Vec::new();
        for (member, (_, field)) in members.iter().zip(fields) {
            let (doc, attributes) = self.attributes(&field.attributes, 1);
            let rename = self.attribute("serde", member.rename.as_slice(), 1);
            lines.push(format!(
                "{doc}{rename}{attributes}pub {}: {},\n",
                member.name,
                self.slot(field)
            ));
        }
        if is_open {
            let (name, ty) = (
                scope.claim(&["other".to_owned()]),
                self.ty(&Ty::Known(OBJECT)),
            );
            lines.push(format!("/// The fields that the schema does not name.\n#[serde(flatten)]\npub {name}: {ty},\n"));
        }
        let is_compact = lines.iter().all(|line| line.lines().count() == 1);
        (
            rename_all,
            braced(
                &format!("pub struct {name}"),
                &lines.join(if is_compact { "" } else { "\n" }),
            ),
        )
    }

    fn enumeration(&mut self, name: &str, values: &[String]) -> (Option<Meta>, String) {
        // A variant's doc comment would become part of the description.
        self.lints.insert("missing_docs");
        let Members {
            rename_all,
            members,
            ..
        } = members::variants(values);
        let lines = members.iter().map(|it| {
            format!(
                "{}{},\n",
                self.attribute("serde", it.rename.as_slice(), 1),
                it.name
            )
        });
        (
            rename_all,
            braced(&format!("pub enum {name}"), &lines.collect::<String>()),
        )
    }

    fn slot(&mut self, slot: &Slot) -> String {
        match self.ty(&slot.ty) {
            ty if slot.is_optional => format!("Option<{ty}>"),
            ty => ty,
        }
    }

    fn ty(&mut self, ty: &Ty) -> String {
        match ty {
            Ty::Known(OBJECT) => format!(
                "{}<String, {}>",
                self.using("serde_json", "Map"),
                self.using("serde_json", VALUE)
            ),
            Ty::Known(VALUE) => self.using("serde_json", VALUE).to_owned(),
            Ty::Known(name) if OF_KINDSMITH.contains(name) => {
                self.using("kindsmith", name).to_owned()
            }
            Ty::Known(name) => (*name).to_owned(),
            Ty::Shape(id) => self.reference(Item::Type(*id)).unwrap_or_default(),
            Ty::List(item) => format!("Vec<{}>", self.slot(item)),
            Ty::Map(values) => format!(
                "{}<String, {}>",
                self.using("std::collections", "BTreeMap"),
                self.slot(values)
            ),
        }
    }
}

fn braced(head: &str, members: &str) -> String {
    match members {
        "" => format!("{head} {{}}\n"),
        _ => format!("{head} {{\n{}}}\n", indented(members)),
    }
}
