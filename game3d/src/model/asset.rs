//! Models as assets.

use std::sync::Arc;

use viewfinder_core::{Asset, AssetFile, Context, Image, NodeId, Result};

use super::document::Document;
use super::hierarchy::read_nodes;
use super::parts::{Model, Part, Parts, Surface, ensure_tint};
use crate::animation::{Loaded, Skeleton};
use crate::drawing::mapping::TextureFilter;
use crate::drawing::material::Material;
use crate::drawing::mesh::Mesh;

impl Asset for Model {
    fn decode(file: &mut AssetFile) -> Result<Self> {
        let (path, bytes) = (file.path().to_owned(), file.bytes()?);
        let document = Document::open(&bytes, file)?;
        let (nodes, skeleton) = read_nodes(&document)?;
        let warnings: Vec<_> = document.warnings.take().into_iter().collect();
        warnings.iter().for_each(|warning| tracing::warn!("{}: {warning}", path.display()));
        Ok(Self(Arc::new(Parts { nodes, skeleton, warnings, ..Parts::default() })))
    }

    /// A chequered cube of one metre.
    fn placeholder() -> Option<Self> {
        let material = Material::textured(&Image::placeholder()?).filter(TextureFilter::Nearest).unlit();
        let surface = Some(Surface {
            mesh: Mesh::cube(1.0),
            material,
            material_name: String::new(),
            skin: None,
            size: 24,
        });
        let nodes = vec![Part { surface, ..Part::default() }];
        Some(Self(Arc::new(Parts { nodes, ..Parts::default() })))
    }

    fn reserve(cx: &mut Context, node: NodeId) -> Result {
        ensure_tint(cx, node)?;
        cx.insert(node, Loaded::<Skeleton>(None))
    }

    fn show(&self, cx: &mut Context, node: NodeId) -> Result {
        cx.insert(node, self.clone())
    }
}
