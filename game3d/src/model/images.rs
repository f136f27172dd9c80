//! The images behind a model's textures.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

use gltf::json::{self, Index};
use serde::Deserialize;
use viewfinder_core::{Error, Image, Result};

use super::document::{Document, invalid};
use super::json::WEBP;

/// The pixels of all of a model's images.
const PIXELS: u64 = 1 << 28;

/// The decoded images, by the index of each texture that shows one.
pub(super) struct Images(HashMap<usize, Image>);

impl Images {
    /// Decodes the images that the meshes' materials show in these slots, which are JSON pointers into a material. All
    /// their headers are checked against the limit first.
    pub fn load(document: &Document<'_>, slots: &[&str]) -> Result<Self> {
        let primitives = document.root.meshes.iter().flat_map(|mesh| &mesh.primitives);
        let materials = primitives.filter_map(|it| document.json["materials"].get(it.material?.value()));
        let infos = materials.flat_map(|material| slots.iter().filter_map(|slot| material.pointer(slot)));
        let textures: BTreeSet<_> = infos.filter_map(|info| Some(info["index"].as_u64()? as usize)).collect();
        let sources = textures.iter().map(|&texture| Ok((texture, source_of(document, texture)?)));
        let sources: Vec<_> = sources.collect::<Result<_>>()?;
        let (mut files, mut pixels) = (Vec::new(), 0);
        for source in sources.iter().filter_map(|(_, source)| *source).collect::<BTreeSet<_>>() {
            let bytes = encoded(document, source)?;
            let size = Image::size_of_encoded(&bytes).map_err(|why| named(document, source, why))?;
            pixels += u64::from(size.element_product());
            if pixels > PIXELS {
                return Err(Error::Limit {
                    what: "the number of pixels in a model's images",
                    limit: PIXELS as usize,
                });
            }
            files.push((source, bytes));
        }
        let mut images = HashMap::new();
        for (source, bytes) in files {
            images.insert(source, Image::from_encoded(&bytes).map_err(|why| named(document, source, why))?);
        }
        let shown =
            sources.into_iter().filter_map(|(texture, source)| Some((texture, images[&source?].clone())));
        Ok(Self(shown.collect()))
    }

    pub fn of(&self, texture: Index<json::Texture>) -> Option<&Image> {
        self.0.get(&texture.value())
    }
}

/// The index of a texture's image. A WebP one comes before the PNG or JPEG that stands in for it.
fn source_of(document: &Document<'_>, texture: usize) -> Result<Option<u32>> {
    let given = document.json["textures"].get(texture);
    let given = given.ok_or_else(|| invalid(format_args!("there is no texture {texture}")))?;
    let source =
        [&given["extensions"][WEBP]["source"], &given["source"]].into_iter().find(|it| !it.is_null());
    document.warn_if(source.is_none(), "textures that have no PNG, JPEG or WebP image are left out");
    source.map(|source| u32::deserialize(source).map_err(invalid)).transpose()
}

fn encoded<'a>(document: &'a Document<'_>, source: u32) -> Result<Cow<'a, [u8]>> {
    let given: &json::Image = document.item(Index::new(source))?;
    match (&given.uri, given.buffer_view) {
        (Some(uri), _) => document.fetch(uri).map(Cow::Owned),
        (None, Some(view)) => document.view(view).map(Cow::Borrowed),
        (None, None) => Err(invalid(format_args!("image {source} has no data"))),
    }
}

fn named(document: &Document<'_>, source: u32, why: Error) -> Error {
    let path =
        document.json["images"][source as usize]["uri"].as_str().filter(|uri| !uri.starts_with("data:"));
    Error::other(format!("image {}: {why}", path.map_or(source.to_string(), str::to_owned)))
}
