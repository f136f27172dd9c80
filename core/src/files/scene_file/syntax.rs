//! Reads and checks the outline of a scene file: all but its components.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{EulerRot, Quat, Vec2, Vec3, Vec4};
use ron::value::RawValue;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::file::*;
use super::notation::parse_part;
use crate::draw::color::Color;
use crate::draw::image::Image;
use crate::error::{Error, Result};
use crate::files::data_uri::decode_data_uri;
use crate::files::text_file::{TEXT_BYTES, TOO_LONG, TextError, ron_options, tidy_ron};
use crate::math::rect::Rect;
use crate::math::transform::Transform;
use crate::world::canvas::check_canvas_rect;
use crate::world::mask::Mask;

/// The name by which a file means its stage's screen.
pub(super) const SCREEN: &str = "screen";
/// The name by which a file means the canvas that it is spawned on.
pub(super) const HOST: &str = "host";
/// The parser counts several levels for each of `children`, and a component has some of its own.
const PARSER_DEPTH: usize = NESTING * 4 + 48;

/// A value that is kept as text for now, so that a fault in it can be given its place.
type Raw<'a> = Option<&'a RawValue>;

#[derive(Deserialize)]
#[serde(rename = "Scene", deny_unknown_fields)]
struct RawFile<'a> {
    #[serde(borrow)]
    version: &'a RawValue,
    #[serde(default, borrow)]
    canvases: Vec<&'a RawValue>,
    #[serde(default, borrow)]
    images: BTreeMap<String, &'a RawValue>,
    #[serde(default, borrow)]
    nodes: Vec<RawNode<'a>>,
}

#[derive(Deserialize)]
#[serde(rename = "Canvas", deny_unknown_fields)]
struct RawCanvas {
    id: String,
    size: Option<Vec2>,
    #[serde(default)]
    origin: Vec2,
    background: Option<Color>,
}

#[derive(Default, Deserialize)]
#[serde(rename = "Node", default, deny_unknown_fields, bound(deserialize = "'de: 'a"))]
struct RawNode<'a> {
    name: Raw<'a>,
    id: Raw<'a>,
    tags: Vec<String>,
    position: Raw<'a>,
    rotation: Raw<'a>,
    degrees: Raw<'a>,
    scale: Raw<'a>,
    skew: Raw<'a>,
    pivot: Raw<'a>,
    size: Raw<'a>,
    canvas: Raw<'a>,
    layer: Option<i32>,
    order: Option<i32>,
    mask: Option<Mask>,
    active: Option<bool>,
    visible: Option<bool>,
    components: Vec<&'a RawValue>,
    children: Vec<RawNode<'a>>,
}

impl SceneFile {
    /// Reads the text of a scene file, whose paths start at the asset folder. A fault is a [`TextError`].
    ///
    /// Components are read when it is spawned, since their names are registered with a world.
    pub fn parse(text: &str) -> Result<Self> {
        if text.len() > TEXT_BYTES {
            return Err(TOO_LONG);
        }
        Self::read(tidy_ron(text), PathBuf::new())
    }

    pub(super) fn read(text: String, path: PathBuf) -> Result<Self> {
        let mut reader = Reader { text: &text, canvases: Vec::new(), labels: HashMap::new() };
        let file = reader.file()?;
        file.canvases.iter().try_for_each(|canvas| reader.add_canvas(canvas))?;
        let (images, nodes) = (reader.images(&file.images)?, reader.nodes(&file.nodes)?);
        let Reader { canvases, labels, .. } = reader;
        let labels = labels.into_iter().map(|(label, (index, _))| (label, index)).collect();
        Ok(Self(Arc::new(Outline { path, text, canvases, images, nodes, labels })))
    }
}

/// Reads the text of one node, for a file with these canvases.
pub(super) fn read_settings(text: &str, canvases: &[CanvasOutline]) -> Result<NodeOutline> {
    let raw = ron_options().from_str(text).map_err(|error| TextError::from_ron(text, &error))?;
    Reader { text, canvases: canvases.to_vec(), labels: HashMap::new() }.node(&raw, 0, None, 0)
}

struct Reader<'a> {
    text: &'a str,
    canvases: Vec<CanvasOutline>,
    /// With whether it is an id, which hides names.
    labels: HashMap<String, (Option<usize>, bool)>,
}

impl<'a> Reader<'a> {
    fn span(&self, raw: &RawValue) -> Range<usize> {
        let part = raw.trim().get_ron();
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.len()
    }

    fn fault(&self, raw: &RawValue, message: impl std::fmt::Display) -> Error {
        TextError::at(self.text, self.span(raw).start, message).into()
    }

    fn value<T: DeserializeOwned>(&self, raw: &RawValue) -> Result<T> {
        Ok(parse_part(self.text, self.span(raw))?)
    }

    fn file(&self) -> Result<RawFile<'a>> {
        #[derive(Deserialize)]
        #[serde(rename = "Scene")]
        struct Header<'a> {
            #[serde(borrow)]
            version: &'a RawValue,
        }
        let options = ron_options().with_recursion_limit(PARSER_DEPTH);
        let file = options.from_str::<RawFile<'a>>(self.text);
        // What a later version adds is no mistake of the writer's.
        let version = file
            .as_ref()
            .map(|file| file.version)
            .or_else(|_| options.from_str(self.text).map(|it: Header| it.version));
        if let Ok(raw) = version {
            match self.value::<u32>(raw)? {
                0 => return Err(self.fault(raw, "versions start at 1")),
                1..=VERSION => {}
                newer => {
                    let message = format!("the file has version {newer}, and this app reads up to {VERSION}");
                    return Err(self.fault(raw, message));
                }
            }
        }
        file.map_err(|error| {
            let mut fault = TextError::from_ron(self.text, &error);
            if error.code == ron::Error::ExceededRecursionLimit {
                fault.message = too_deep();
            }
            fault.into()
        })
    }

    fn add_canvas(&mut self, raw: &RawValue) -> Result {
        let RawCanvas { id, size, origin, background } = self.value(raw)?;
        let rect = size.map(|size| Rect { min: origin, max: origin + size });
        rect.map_or(Ok(()), check_canvas_rect).map_err(|error| self.fault(raw, error))?;
        if self.canvases.len() >= crate::limits::CANVASES {
            return Err(
                self.fault(raw, Error::Limit { what: "the number of canvases", limit: self.canvases.len() })
            );
        }
        if ["", SCREEN, HOST].contains(&&*id) || self.canvases.iter().any(|other| other.id == id) {
            return Err(self.fault(raw, format!("the canvas id {id:?} is taken")));
        }
        self.canvases.push(CanvasOutline { id, rect, background: background.unwrap_or(Color::TRANSPARENT) });
        Ok(())
    }

    fn images(&self, all: &BTreeMap<String, &RawValue>) -> Result<HashMap<String, Image>> {
        let mut pixels = 0;
        let images = all.iter().map(|(id, raw)| {
            let image =
                decode_data_uri(&self.value::<String>(raw)?).and_then(|bytes| Image::from_encoded(&bytes));
            let image = image.map_err(|error| self.fault(raw, error))?;
            pixels += u64::from(image.size().element_product());
            if pixels > PIXELS {
                return Err(
                    self.fault(raw, format!("the images of a scene file are limited to {PIXELS} pixels"))
                );
            }
            Ok((id.clone(), image))
        });
        images.collect()
    }

    fn nodes(&mut self, top: &[RawNode<'_>]) -> Result<Vec<NodeOutline>> {
        let (mut nodes, mut offset) = (Vec::new(), 0);
        let mut levels = vec![(None, top.iter())];
        while let Some((parent, siblings)) = levels.last_mut() {
            let (parent, Some(raw)) = (*parent, siblings.next()) else {
                levels.pop();
                continue;
            };
            let mut parts =
                [raw.name, raw.id, raw.position, raw.size, raw.components.first().copied()].into_iter();
            offset = parts.find_map(|part| part).map_or(offset, |part| self.span(part).start);
            if levels.len() > NESTING {
                return Err(TextError::at(self.text, offset, too_deep()).into());
            }
            if nodes.len() == NODES {
                return Err(
                    TextError::at(self.text, offset, format!("a scene is limited to {NODES} nodes")).into()
                );
            }
            levels.push((Some(nodes.len()), raw.children.iter()));
            nodes.push(self.node(raw, nodes.len(), parent, offset)?);
        }
        Ok(nodes)
    }

    fn node(
        &mut self,
        raw: &RawNode<'_>,
        index: usize,
        parent: Option<usize>,
        offset: usize,
    ) -> Result<NodeOutline> {
        let name: Option<String> = raw.name.map(|name| self.value(name)).transpose()?;
        if let Some(name) = &name {
            let known = self.labels.entry(name.clone()).or_insert((Some(index), false));
            known.0 = known.0.filter(|&other| other == index || known.1);
        }
        if let Some(id) = raw.id
            && let Some((_, true)) = self.labels.insert(self.value(id)?, (Some(index), true))
        {
            return Err(self.fault(id, "another node has this id"));
        }
        let canvas = raw.canvas.map(|raw| {
            let id = self.value::<String>(raw)?;
            let mut ids = self.canvases.iter().map(|canvas| &*canvas.id).chain([SCREEN, HOST]);
            ids.position(|other| other == id)
                .ok_or_else(|| self.fault(raw, format!("there is no canvas {id:?}")))
        });
        let size = raw.size.map(|raw| match self.numbers(raw)?[..] {
            [width, height] if width >= 0.0 && height >= 0.0 => Ok(Vec2::new(width, height)),
            _ => Err(self.fault(raw, "a size is a width and a height, neither of them negative")),
        });
        Ok(NodeOutline {
            offset,
            parent,
            name,
            tags: raw.tags.clone(),
            place: self.place(raw)?,
            size: size.transpose()?,
            canvas: canvas.transpose()?,
            layer: raw.layer,
            order: raw.order,
            mask: raw.mask,
            active: raw.active.unwrap_or(true),
            visible: raw.visible.unwrap_or(true),
            components: raw.components.iter().map(|component| self.span(component)).collect(),
        })
    }

    /// One finite number, or a tuple of them.
    fn numbers(&self, raw: &RawValue) -> Result<Vec<f32>> {
        let is_tuple = self.text[self.span(raw)].starts_with('(');
        let numbers =
            if is_tuple { self.value::<super::notation::Numbers>(raw)?.0 } else { vec![self.value(raw)?] };
        if numbers.iter().all(|number| number.is_finite()) {
            Ok(numbers)
        } else {
            Err(self.fault(raw, "numbers must be finite"))
        }
    }

    fn place(&self, node: &RawNode<'_>) -> Result<Option<Place>> {
        if let (Some(_), Some(degrees)) = (node.rotation, node.degrees) {
            return Err(self.fault(degrees, "give `rotation` or `degrees`, not both"));
        }
        let mut fields = Vec::new();
        let all = [node.position, node.rotation, node.degrees, node.scale, node.skew, node.pivot];
        for (name, raw) in ["position", "rotation", "degrees", "scale", "skew", "pivot"].into_iter().zip(all)
        {
            fields.extend(raw.map(|raw| self.numbers(raw).map(|numbers| (name, raw, numbers))).transpose()?);
        }
        let is_3d = fields.iter().any(|(_, _, numbers)| numbers.len() > 2);
        let (mut flat, mut solid) = (Transform::IDENTITY, (Vec3::ZERO, Quat::IDENTITY, Vec3::ONE));
        let euler = |[x, y, z]: [f32; 3]| Quat::from_euler(EulerRot::YXZ, y, x, z);
        for (name, raw, numbers) in &fields {
            match (is_3d, *name, &numbers[..]) {
                (false, "position", &[x, y]) => flat.position = Vec2::new(x, y),
                (false, "rotation", &[angle]) => flat.rotation = angle,
                (false, "degrees", &[angle]) => flat.rotation = angle.to_radians(),
                (false, "scale", &[x, y]) => flat.scale = Vec2::new(x, y),
                (false, "scale", &[both]) => flat.scale = Vec2::splat(both),
                (false, "skew", &[angle]) => flat.skew = angle,
                (false, "pivot", &[x, y]) => flat.pivot = Vec2::new(x, y),
                (true, "position", &[x, y, z]) => solid.0 = Vec3::new(x, y, z),
                (true, "rotation", &[x, y, z]) => solid.1 = euler([x, y, z]),
                (true, "rotation", &[x, y, z, w]) if Vec4::new(x, y, z, w).try_normalize().is_some() => {
                    solid.1 = Quat::from_xyzw(x, y, z, w);
                }
                (true, "degrees", &[x, y, z]) => solid.1 = euler([x, y, z].map(f32::to_radians)),
                (true, "scale", &[x, y, z]) => solid.2 = Vec3::new(x, y, z),
                (true, "scale", &[all]) => solid.2 = Vec3::splat(all),
                _ => return Err(self.fault(raw, misfit(is_3d, name))),
            }
        }
        Ok((!fields.is_empty()).then_some(if is_3d { Place::Solid(solid) } else { Place::Flat(flat) }))
    }
}

fn too_deep() -> String {
    format!("nesting is limited to {NESTING} levels")
}

fn misfit(is_3d: bool, field: &str) -> String {
    let form = match (is_3d, field) {
        (false, "position" | "pivot") => "(x, y)",
        (false, "scale") => "one number or (x, y)",
        (false, _) => "one number",
        (true, "position" | "degrees") => "(x, y, z)",
        (true, "rotation") => "(x, y, z) in radians, or a quaternion that is not zero",
        (true, "scale") => "one number or (x, y, z)",
        (true, _) => "left out",
    };
    format!("`{field}` of a {}D node must be {form}", if is_3d { 3 } else { 2 })
}
