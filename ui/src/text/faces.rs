//! Font files, and what each can draw. The bundled and the installed ones are read once a process.

use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock, OnceLock};

use cosmic_text::fontdb::{Database, FaceInfo, Source, Stretch, Style};
use cosmic_text::skrifa::instance::{LocationRef, Size};
use cosmic_text::skrifa::raw::TableProvider;
use cosmic_text::skrifa::{FontRef, GlyphId, MetadataProvider, Tag};

use super::font::Font;

/// One style of one family.
pub(super) struct Face {
    pub info: FaceInfo,
    families: Vec<Font>,
    traits: OnceLock<Traits>,
}

/// What takes a look inside the file to know.
#[derive(Default)]
struct Traits {
    characters: Vec<RangeInclusive<u32>>,
    variable_weights: Option<RangeInclusive<u16>>,
    colored: bool,
}

pub(super) static BUNDLED: LazyLock<Vec<Arc<Face>>> = LazyLock::new(|| {
    let files: [&'static [u8]; 6] = [
        damascene_fonts_inter::INTER_VARIABLE,
        damascene_fonts_inter::INTER_VARIABLE_ITALIC,
        dejavu::sans::regular(),
        dejavu::sans::bold(),
        dejavu::sans_mono::regular(),
        dejavu::sans_mono::bold(),
    ];
    files.into_iter().flat_map(|file| Face::all_in(Arc::new(file))).collect()
});

/// Listing these reads the head of every font file on the machine, so nothing touches it until it must.
pub(super) static INSTALLED: LazyLock<Vec<Arc<Face>>> = LazyLock::new(|| {
    let mut database = Database::new();
    database.load_system_fonts();
    let mut faces: Vec<_> = database.faces().map(Face::new).collect();
    // The order of a directory is no property of the fonts.
    faces.sort_by(|a, b| a.info.post_script_name.cmp(&b.info.post_script_name));
    faces
});

impl Face {
    fn new(info: &FaceInfo) -> Arc<Self> {
        let families = info.families.iter().map(|(name, _)| Font::named(name)).collect();
        Arc::new(Self { info: info.clone(), families, traits: OnceLock::new() })
    }

    /// The faces of a font file, or of a collection.
    pub fn all_in(file: Arc<dyn AsRef<[u8]> + Send + Sync>) -> Vec<Arc<Self>> {
        let mut database = Database::new();
        database.load_font_source(Source::Binary(file));
        database.faces().map(Self::new).collect()
    }

    pub fn family(&self) -> Font {
        self.families.first().copied().unwrap_or_default()
    }

    pub fn belongs_to(&self, family: Font) -> bool {
        self.families.contains(&family)
    }

    pub fn is_italic(&self) -> bool {
        self.info.style != Style::Normal
    }

    pub fn is_colored(&self) -> bool {
        self.traits().colored
    }

    pub fn is_usable(&self) -> bool {
        !self.traits().characters.is_empty()
    }

    pub fn covers(&self, character: char) -> bool {
        let (ranges, code) = (&self.traits().characters, u32::from(character));
        ranges.get(ranges.partition_point(|range| *range.end() < code)).is_some_and(|r| r.contains(&code))
    }

    /// The weight it can have that is nearest to `wanted`.
    pub fn weight_near(&self, wanted: u16) -> u16 {
        match &self.traits().variable_weights {
            Some(range) => wanted.clamp(*range.start(), *range.end()),
            None => self.info.weight.0,
        }
    }

    /// Lower is a better match: width counts before slant, and slant before weight, as in CSS.
    pub fn distance(&self, weight: u16, italic: bool) -> (u16, bool, u16, u16) {
        let near = self.weight_near(weight);
        let width = self.info.stretch.to_number().abs_diff(Stretch::Normal.to_number());
        (width, self.is_italic() != italic, near.abs_diff(weight), near)
    }

    pub fn file_length(&self) -> u64 {
        match &self.info.source {
            Source::Binary(file) | Source::SharedFile(_, file) => (**file).as_ref().len() as u64,
            Source::File(path) => std::fs::metadata(path).map_or(0, |metadata| metadata.len()),
        }
    }

    fn traits(&self) -> &Traits {
        self.traits.get_or_init(|| {
            let mut database = Database::new();
            let id = database.push_face_info(self.info.clone());
            database.with_face_data(id, Traits::read).flatten().unwrap_or_default()
        })
    }
}

impl Traits {
    fn read(file: &[u8], index: u32) -> Option<Self> {
        let font = FontRef::from_index(file, index).ok()?;
        let table = |tag| font.table_data(Tag::new(tag));
        let has_bitmaps = table(b"CBDT").is_some() || table(b"sbix").is_some();
        let has_outlines = [b"glyf", b"CFF ", b"CFF2"].into_iter().any(|tag| table(tag).is_some());
        let units_per_em = table(b"head")?.read_at::<u16>(18).ok()?;
        if units_per_em == 0 || !has_bitmaps && !has_outlines {
            return None;
        }

        // SVG glyphs are not drawn. One that has no other form would be a blank, so it is left to another face.
        let (svg, layers) = (font.svg().ok().filter(|_| !has_bitmaps), font.color_glyphs());
        let metrics = font.glyph_metrics(Size::unscaled(), LocationRef::default());
        let is_blank = |glyph: GlyphId| {
            svg.as_ref().is_some_and(|svg| !matches!(svg.glyph_data(glyph), Ok(None)))
                && layers.get(glyph).is_none()
                && metrics.bounds(glyph).is_none_or(|bounds| bounds.x_min >= bounds.x_max)
        };

        let mut characters: Vec<RangeInclusive<u32>> = Vec::new();
        let mappings = font.charmap().mappings().take(char::MAX as usize);
        for (code, _) in mappings.filter(|&(_, glyph)| glyph.to_u32() != 0 && !is_blank(glyph)) {
            match characters.last_mut() {
                Some(last) if code <= *last.end() => {}
                Some(last) if code == *last.end() + 1 => *last = *last.start()..=code,
                _ => characters.push(code..=code),
            }
        }
        let axis = font.axes().get_by_tag(Tag::new(b"wght"));
        let variable_weights = axis
            .map(|axis| axis.min_value().ceil() as u16..=axis.max_value() as u16)
            .filter(|range| !range.is_empty());
        Some(Self { characters, variable_weights, colored: has_bitmaps || table(b"COLR").is_some() })
    }
}
