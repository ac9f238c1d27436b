//! Declarations: structs, enums, newtypes and constants.

use kindsmith_core_schemas::short_name;

use super::Printer;
use super::attributes::Annotations;
use super::members::Members;
use super::wrap::indented;
use crate::attribute::Meta;
use crate::kubernetes::RustModule;
use crate::shape::{Body, ShapeId, Slot, Struct, Ty, Version};
use crate::usage::{Item, Module};
use crate::{Packaging, literal, names};

/// A type without what stands above it.
struct TypeText {
    text: String,
    /// The key of `#[serde]` that its members count on.
    rename_all: Option<Meta>,
}

/// A version of a kind, as the type that derives `Resource` declares it.
#[derive(Clone, Copy)]
struct Resource<'a> {
    kind: &'a str,
    version: &'a Version,
}

impl<'a> Printer<'a> {
    pub(super) fn item(&mut self, item: &Item) -> String {
        let name = &self.layout.declarations[item].name;
        match item {
            Item::Type(id) => self.declaration(*id, name),
            Item::Constant(constant) => self.constant(name, &constant.text),
        }
    }

    fn constant(&self, name: &str, text: &str) -> String {
        // A kind's versions are inside its module, so they see its private items.
        let visibility = match (self.module, self.packaging) {
            (Module::Shared, Packaging::Modules) => "pub(crate) ",
            (Module::Shared, Packaging::Crates) => "#[doc(hidden)]\npub ",
            _ => "",
        };
        let value = indented(&literal::string(text));
        format!("{visibility}const {name}: &str = {};\n", value.trim_start())
    }

    fn declaration(&mut self, id: ShapeId, name: &str) -> String {
        let shape = &self.api[id];
        let resource = self.resource(id);
        let annotations = self.annotations(&shape.attributes, 0);
        let body = match &shape.body {
            Body::Struct(structure) => self.structure(name, structure),
            Body::Enum(values) => self.enumeration(name, values),
            Body::Newtype(inner) => TypeText {
                text: format!("pub struct {name}(pub {});\n", self.ty(&inner.ty)),
                rename_all: None,
            },
        };

        let mut text = String::new();
        if let Some(resource) = resource {
            text += &self.alias(resource.kind, name);
        }
        text += &annotations.comment;
        text += &self.derives(&shape.body, resource);
        if let Some(resource) = resource {
            text += &self.resource_attributes(resource.version);
        }
        text += &self.attribute("serde", body.rename_all.as_slice(), 0);
        text + &annotations.attributes + &body.text
    }

    /// The version of this module, if `id` is its type.
    fn resource(&self, id: ShapeId) -> Option<Resource<'a>> {
        let Module::Version(position) = self.module else {
            return None;
        };
        let kind = &self.api.kinds[position.kind];
        let version = &kind.versions[position.version];
        (version.spec.ty == Ty::Shape(id)).then_some(Resource {
            kind: &kind.name,
            version,
        })
    }

    fn alias(&mut self, kind: &str, spec: &str) -> String {
        self.imports.add("kindsmith", "Object");
        let alias = names::alias(kind);
        format!("/// A whole `{kind}`.\npub type {alias} = Object<{spec}>;\n\n")
    }

    fn resource_attributes(&mut self, version: &Version) -> String {
        let mut attributes = Vec::new();
        for keys in &version.keys {
            attributes.push(self.attribute("resource", keys, 0));
        }
        if let Some(status) = &version.status {
            // Right after the kind's name.
            let status = self.ty(&status.ty);
            attributes.insert(1, format!("#[resource(status = {status})]\n"));
        }
        attributes.concat()
    }

    fn derives(&mut self, body: &Body, resource: Option<Resource>) -> String {
        let is_all_optional =
            |structure: &Struct| structure.fields.iter().all(|field| field.slot.is_optional);
        let standard = match body {
            Body::Enum(_) => "Clone, Copy, Debug, PartialEq, Eq",
            Body::Struct(structure) if is_all_optional(structure) => {
                "Clone, Debug, Default, PartialEq"
            }
            _ => "Clone, Debug, PartialEq",
        };

        let mut traits = vec![
            standard.to_owned(),
            self.imports.add("serde", "Serialize"),
            self.imports.add("serde", "Deserialize"),
            self.imports.add("kindsmith", "Schema"),
        ];
        if resource.is_some() {
            traits.push(self.imports.add("kindsmith", "Resource"));
        }
        format!("#[derive({})]\n", traits.join(", "))
    }

    fn structure(&mut self, name: &str, structure: &Struct) -> TypeText {
        let fields = &structure.fields;
        let wire_names: Vec<_> = fields.iter().map(|field| &*field.wire_name).collect();
        let mut members = Members::fields(&wire_names);

        let mut texts = Vec::new();
        for (member, field) in members.members.iter().zip(fields) {
            let Annotations {
                comment,
                attributes,
            } = self.annotations(&field.slot.attributes, 1);
            let rename = self.attribute("serde", member.rename.as_slice(), 1);
            let declaration = format!("pub {}: {},\n", member.name, self.slot(&field.slot));
            texts.push([comment, rename, attributes, declaration].concat());
        }
        if structure.is_open {
            let name = members.namespace.claim(&["other".to_owned()]);
            let ty = self.ty(&Ty::AnyObject);
            let comment = "/// The fields that the schema does not name.";
            texts.push(format!("{comment}\n#[serde(flatten)]\npub {name}: {ty},\n"));
        }

        let is_compact = texts.iter().all(|text| text.lines().count() == 1);
        let separator = if is_compact { "" } else { "\n" };
        TypeText {
            text: braced(&format!("pub struct {name}"), &texts.join(separator)),
            rename_all: members.rename_all,
        }
    }

    fn enumeration(&mut self, name: &str, values: &[String]) -> TypeText {
        // A variant's doc comment would become part of the description.
        self.lints.insert("missing_docs");
        let variants = Members::variants(values);

        let mut text = String::new();
        for variant in &variants.members {
            text += &self.attribute("serde", variant.rename.as_slice(), 1);
            text += &format!("{},\n", variant.name);
        }
        TypeText {
            text: braced(&format!("pub enum {name}"), &text),
            rename_all: variants.rename_all,
        }
    }

    fn slot(&mut self, slot: &Slot) -> String {
        let ty = self.ty(&slot.ty);
        if slot.is_optional {
            format!("Option<{ty}>")
        } else {
            ty
        }
    }

    fn ty(&mut self, ty: &Ty) -> String {
        match ty {
            Ty::Builtin(name) => (*name).to_owned(),
            Ty::Kindsmith(name) => self.imports.add("kindsmith", name),
            Ty::K8sOpenapi(name) => {
                let module = RustModule::of(name);
                let renamed = format!("{} as {}", module.name, module.alias);
                self.imports.add(&module.parent, &renamed);
                format!("{}::{}", module.alias, short_name(name))
            }
            Ty::AnyValue => self.imports.add("serde_json", "Value"),
            Ty::AnyObject => {
                self.imports.add("serde_json", "Map");
                format!("Map<String, {}>", self.ty(&Ty::AnyValue))
            }
            Ty::Shape(id) => self.reference(&Item::Type(*id)).unwrap_or_default(),
            Ty::List(item) => format!("Vec<{}>", self.slot(item)),
            Ty::Map(values) => {
                self.imports.add("std::collections", "BTreeMap");
                format!("BTreeMap<String, {}>", self.slot(values))
            }
        }
    }
}

fn braced(head: &str, members: &str) -> String {
    if members.is_empty() {
        format!("{head} {{}}\n")
    } else {
        format!("{head} {{\n{}}}\n", indented(members))
    }
}
