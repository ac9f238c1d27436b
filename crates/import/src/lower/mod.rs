//! Turns schemas into shapes. Each step takes from a node the keywords that it can say, and what is
//! left at the end goes into `raw`, so none is lost.

mod checks;
mod defaults;
mod known;
mod resource;
mod root;
mod rules;

use std::collections::HashSet;
use std::mem::take;

use indexmap::IndexSet;
use kindsmith::model::{Additional, Definition, Items, ListType, MapType, Node, Type};
use serde_json::{Map, Value};

use self::known::KnownTypes;
pub(crate) use self::known::OF_KINDSMITH;
use crate::attribute::Meta;
use crate::shape::{Api, Attributes, Body, OBJECT, Shape, ShapeId, Slot, Ty, VALUE};

const PRESERVE: &str = "x-kubernetes-preserve-unknown-fields";

pub(crate) fn lower(definitions: Vec<Definition>) -> Api {
    let mut lowering = Lowering {
        bodies: IndexSet::new(),
        known: KnownTypes::new(),
    };
    let kinds = definitions
        .into_iter()
        .map(|definition| lowering.kind(definition))
        .collect();
    let shape = |body| Shape {
        body,
        attributes: Attributes::default(),
    };
    Api {
        shapes: lowering.bodies.into_iter().map(shape).collect(),
        kinds,
    }
}

struct Lowering {
    /// Each struct and enum once, however often it occurs.
    bodies: IndexSet<Body>,
    known: KnownTypes,
}

/// What a node describes.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Field {
        is_required: bool,
    },
    /// An item of a list, or a value of a map.
    Element,
    /// `spec` or `status`, which cannot be an `Option`.
    Part,
}

/// The `#[schema]` keys of one node, while its keywords are taken.
#[derive(Default)]
struct Keys {
    keys: Vec<Meta>,
    /// Keywords that the Rust type would add, and the node lacks.
    unwanted: Vec<&'static str>,
}

impl Lowering {
    fn slot(&mut self, node: Node, place: Place) -> Slot {
        self.slot_within(node, place, false)
    }

    /// With `is_kept_whole`, what surrounds the value makes the server keep its unknown fields.
    fn slot_within(&mut self, mut node: Node, place: Place, is_kept_whole: bool) -> Slot {
        let doc = node.description.take().filter(|doc| !doc.is_empty());
        let has_default = node.default.is_some();
        let default = defaults::take_default(&mut node);
        let example = defaults::take_example(&mut node);
        // The derive refuses a nullable enum, so that stays for `raw`.
        let is_nullable =
            place != Place::Part && node.allowed.is_empty() && take(&mut node.nullable);
        let is_optional =
            is_nullable || place == (Place::Field { is_required: false }) && !has_default;
        let rules = rules::take_rules(&mut node);

        let mut keys = Keys::default();
        let ty = self.ty(&mut node, [&default, &example], is_kept_whole, &mut keys);
        let Keys { mut keys, unwanted } = keys;
        keys.extend(default.map(|value| self.value(&ty, value).under("default")));
        if let Place::Field { is_required } = place {
            keys.extend(Meta::flag(
                "required",
                is_required && (is_optional || has_default),
            ));
            keys.extend(Meta::flag("nullable", is_nullable));
        }
        if ty == Ty::Known(VALUE) && !is_optional {
            keys.push(Meta::code(false).under("nullable"));
        }
        if doc.is_none() && known::is_documented(&ty) {
            keys.push(Meta::text("").under("description"));
        }
        keys.extend(example.map(|value| self.value(&ty, value).under("example")));
        keys.extend(take_prose(&mut node));
        keys.extend(raw(&node, &unwanted));
        Slot {
            ty,
            is_optional,
            attributes: Attributes { doc, keys, rules },
        }
    }

    /// `values` are those that the type must be able to hold.
    fn ty(
        &mut self,
        node: &mut Node,
        values: [&Option<Value>; 2],
        is_kept_whole: bool,
        keys: &mut Keys,
    ) -> Ty {
        if let Some(known) = self.known.take_whole(node) {
            return known;
        }
        let scalar = known::take_scalar(node, values, keys);
        let variants = scalar.as_ref().and_then(|_| take_variants(node));
        keys.keys.extend(checks::take_checks(node));
        keys.keys.extend(take_treatment(node));
        let ty = match (variants, scalar, node.ty.clone()) {
            (Some(variants), ..) => self.declare(Body::Enum(variants)),
            (_, Some(scalar), _) => scalar,
            (.., Some(Type::Object)) => self.object(node, is_kept_whole, keys),
            (.., Some(Type::Array))
                if let Some(Items::Each(item)) =
                    node.items.take_if(|it| matches!(it, Items::Each(_))) =>
            {
                let preserves = take_preserve(node);
                keys.keys
                    .extend(Meta::flag("preserve_unknown_fields", preserves));
                Ty::List(Box::new(self.slot_within(
                    *item,
                    Place::Element,
                    preserves || is_kept_whole,
                )))
            }
            _ => {
                keys.unwanted
                    .extend((!take_preserve(node)).then_some(PRESERVE));
                return Ty::Known(VALUE);
            }
        };
        // An integer-or-string may state a `type` too, which its Rust type does not.
        if !take(&mut node.int_or_string) {
            node.ty = None;
        }
        ty
    }

    fn object(&mut self, node: &mut Node, is_kept_whole: bool, keys: &mut Keys) -> Ty {
        let (preserves, is_embedded) = (take_preserve(node), take(&mut node.embedded_resource));
        keys.keys
            .extend(Meta::flag("embedded_resource", is_embedded));
        let is_map = |it: &mut Additional| matches!(it, Additional::Schema(_));
        if node.properties.is_empty()
            && let Some(Additional::Schema(values)) = node.additional_properties.take_if(is_map)
        {
            keys.keys
                .extend(Meta::flag("preserve_unknown_fields", preserves));
            return Ty::Map(Box::new(self.slot(*values, Place::Element)));
        }
        // The server keeps more than the schema declares in these, and so must the type.
        let is_open = is_kept_whole
            || preserves
            || is_embedded
            || node.additional_properties == Some(Additional::Allowed(true));
        keys.unwanted
            .extend((is_open && !preserves).then_some(PRESERVE));
        if is_open && node.properties.is_empty() {
            return Ty::Known(OBJECT);
        }
        let required: HashSet<_> = node.required.iter().cloned().collect();
        if required
            .iter()
            .all(|name| node.properties.contains_key(name))
        {
            node.required.clear();
        }
        let fields = take(&mut node.properties).into_iter().map(|(name, field)| {
            let place = Place::Field {
                is_required: required.contains(&name),
            };
            let slot = self.slot_within(field, place, is_embedded && name == "metadata");
            (name, slot)
        });
        let fields = fields.collect();
        self.declare(Body::Struct { fields, is_open })
    }

    fn declare(&mut self, body: Body) -> Ty {
        Ty::Shape(ShapeId(self.bodies.insert_full(body).0))
    }

    /// The expression for `value`, which is of type `ty`.
    fn value(&self, ty: &Ty, value: Value) -> Meta {
        if let Some(id) = ty.shape()
            && let Body::Enum(variants) = &self.bodies[id.0]
            && let Some(position) = variants.iter().position(|variant| value == *variant)
        {
            return Meta::Variant(id, position);
        }
        crate::literal::scalar(&value).map_or(Meta::Json(value), Meta::Code)
    }
}

/// The values of a string that can be an enum.
fn take_variants(node: &mut Node) -> Option<Vec<String>> {
    let variants: IndexSet<_> = node
        .allowed
        .iter()
        .filter_map(Value::as_str)
        .map(str::to_owned)
        .collect();
    if !node.is(Type::String) || node.int_or_string || variants.is_empty() {
        return None;
    }
    if variants.len() == node.allowed.len() {
        node.allowed.clear();
    }
    Some(variants.into_iter().collect())
}

fn take_preserve(node: &mut Node) -> bool {
    node.preserve_unknown_fields.take() == Some(true)
}

/// How server-side apply treats a list or an object.
fn take_treatment(node: &mut Node) -> Option<Meta> {
    if node.int_or_string {
        return None;
    }
    if node.is(Type::Object) {
        let map_type = node
            .map_type
            .take_if(|it| !matches!(it, MapType::Other(_)))?;
        return Some(Meta::code(map_type).under("map_type"));
    }
    let item = node.item().filter(|_| node.is(Type::Array))?;
    let key = match node.list_type.as_ref()? {
        ListType::Map if item.is_struct() => {
            checks::field_names(&take(&mut node.list_map_keys)).under("list_map_keys")
        }
        ListType::Set if !item.is(Type::Object) && !item.is(Type::Array) => {
            Meta::code("set").under("list_type")
        }
        ListType::Atomic => Meta::code("atomic").under("list_type"),
        _ => return None,
    };
    node.list_type = None;
    Some(key)
}

fn take_prose(node: &mut Node) -> impl Iterator<Item = Meta> + use<> {
    let link = node
        .external_docs
        .take_if(|link| link.url.is_some())
        .map(|link| {
            let parts = [
                link.url.as_deref().map(Meta::text),
                Meta::stated("description", link.description.as_deref()),
            ];
            Meta::Call("external_docs", parts.into_iter().flatten().collect())
        });
    [Meta::stated("title", node.title.take().as_deref()), link]
        .into_iter()
        .flatten()
}

/// The key for all that is left of `node`, which also removes the keywords `unwanted`.
fn raw(node: &Node, unwanted: &[&str]) -> Option<Meta> {
    let mut keywords: Map<_, _> = unwanted
        .iter()
        .map(|&keyword| (keyword.to_owned(), Value::Null))
        .collect();
    if let Ok(Value::Object(left)) = serde_json::to_value(node) {
        keywords.extend(left);
    }
    let mut keywords = Value::Object(Some(keywords).filter(|it| !it.is_empty())?);
    keywords.sort_all_objects();
    Some(Meta::text(&keywords.to_string()).under("raw"))
}
