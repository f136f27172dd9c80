//! Distinct names for a file's nodes, clips and morph targets, since animation knows them only by name.

use std::collections::HashSet;

use gltf::json::{Index, Mesh};
use viewfinder_core::Result;

use super::document::Document;
use crate::animation::Name;

/// An item with no name, or with that of an earlier one, gets `#` and its index after what it has.
pub(super) fn distinct<'a>(names: impl Iterator<Item = Option<&'a str>> + Clone) -> Vec<Name> {
    let (given, mut used): (HashSet<_>, _) = (names.clone().flatten().collect(), HashSet::new());
    let name = |(index, name): (usize, Option<&'a str>)| match name.unwrap_or_default() {
        name if !name.is_empty() && used.insert(name) => name.into(),
        name => {
            let mut made = format!("{name}#{index}");
            while given.contains(&*made) {
                made.push('#');
            }
            made.into()
        }
    };
    names.enumerate().map(name).collect()
}

pub(super) fn node_names(document: &Document<'_>) -> Vec<Name> {
    distinct(document.root.nodes.iter().map(|node| node.name.as_deref()))
}

/// glTF has no place for these, but exporters agree on one.
pub(super) fn morph_names(document: &Document<'_>, mesh: Index<Mesh>) -> Result<Vec<Name>> {
    let counts = document.item(mesh)?.primitives.iter().map(|it| it.targets.as_ref().map_or(0, Vec::len));
    let given = &document.json["meshes"][mesh.value()]["extras"]["targetNames"];
    Ok(distinct((0..counts.max().unwrap_or(0)).map(|at| given[at].as_str())))
}
