//! Turns schemas into shapes. Each step takes from a node the keywords that it can say, and what is
//! left at the end goes into `raw`, so none is lost.

mod checks;
mod conventions;
mod keys;
mod library;
mod overlay;
mod resource;
mod root;
mod rules;
mod scalars;
mod slot;
mod values;

use indexmap::IndexSet;
use kindsmith::model::Definition;

use self::conventions::Conventions;
pub(crate) use self::library::KINDSMITH_TYPES;
use self::library::{K8sOpenapiTypes, KindsmithTypes};
use crate::kubernetes::CoreTypeChanges;
use crate::shape::{Api, Shape, ShapeId, Ty};

/// With `core_types`, k8s-openapi's types are used, and what that changes is recorded there.
pub(crate) fn lower(definitions: &[Definition], core_types: Option<&mut CoreTypeChanges>) -> Api {
    let mut lowering = Lowering {
        shapes: IndexSet::new(),
        conventions: Conventions::Kindsmith,
        kindsmith: KindsmithTypes::new(),
        k8s_openapi: core_types.map(K8sOpenapiTypes::new),
    };
    lowering.conventions = lowering.conventions_for(definitions);

    let mut kinds = Vec::new();
    for definition in definitions {
        kinds.push(lowering.kind(definition));
    }
    Api {
        shapes: lowering.shapes.into_iter().collect(),
        kinds,
    }
}

struct Lowering<'a> {
    /// Each type once, however often it occurs.
    shapes: IndexSet<Shape>,
    /// The same for all kinds, so that they can share their types.
    conventions: Conventions,
    kindsmith: KindsmithTypes,
    k8s_openapi: Option<K8sOpenapiTypes<'a>>,
}

impl Lowering<'_> {
    fn declare(&mut self, shape: Shape) -> Ty {
        let (position, _) = self.shapes.insert_full(shape);
        Ty::Shape(ShapeId(position))
    }
}
