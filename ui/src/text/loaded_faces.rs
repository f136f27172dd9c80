//! Loaded faces, and shaping a run in one of them through cosmic-text.

use std::sync::Arc;

use cosmic_text::fontdb::{Database, ID, Language, Weight};
use cosmic_text::{
    Attrs, AttrsList, Fallback, Family, FeatureTag, FontFeatures, FontSystem, ShapeWord, Shaping,
};
use glam::Vec2;
use rustc_hash::FxHashMap;
use unicode_bidi::Level;
use unicode_script::Script;

use super::faces::{BUNDLED, Face};
use super::fallback::FaceQuery;
use super::font::Font;
use super::raster::{Instance, Rasterizer};

/// A family that every loaded face joins and that is forbidden as a fallback: faces are chosen before shaping.
const CHOSEN: &str = "chosen";

struct NoFallback;

impl Fallback for NoFallback {
    fn common_fallback(&self) -> &[&'static str] {
        &[]
    }

    fn forbidden_fallback(&self) -> &[&'static str] {
        &[CHOSEN]
    }

    fn script_fallback(&self, _: Script, _: &str) -> &[&'static str] {
        &[]
    }
}

/// A glyph of a shaped word, in ems.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct WordGlyph {
    pub instance: u32,
    pub index: u16,
    /// The byte of the word where its cluster starts.
    pub cluster: u16,
    pub advance: f32,
    /// From the pen, y down.
    pub offset: Vec2,
}

/// The vertical measures of a face, in ems, y down from the baseline.
#[derive(Clone, Copy, Debug)]
pub(super) struct FaceMetrics {
    pub ascent: f32,
    pub descent: f32,
    pub underline: f32,
    pub strikethrough: f32,
    pub thickness: f32,
}

/// What shaping needs to know of an instance.
pub(super) struct Loaded {
    /// The family name by which cosmic-text knows this face alone.
    alias: String,
    weight: u16,
    pub is_inter: bool,
    pub metrics: FaceMetrics,
}

pub(super) struct Instances {
    system: FontSystem,
    /// By the face's address, which is unique as long as the face is held here.
    faces: FxHashMap<usize, (Arc<Face>, ID)>,
    numbers: FxHashMap<(ID, u16, bool, bool), u32>,
    loaded: Vec<Loaded>,
    pub rasterizer: Arc<Rasterizer>,
}

impl Instances {
    pub fn new() -> Self {
        Self {
            system: FontSystem::new_with_locale_and_db_and_fallback(
                String::new(),
                Database::new(),
                NoFallback,
            ),
            faces: FxHashMap::default(),
            numbers: FxHashMap::default(),
            loaded: Vec::new(),
            rasterizer: Arc::new(Rasterizer::new()),
        }
    }

    pub fn loaded(&self, instance: u32) -> &Loaded {
        &self.loaded[instance as usize]
    }

    /// The instance of `face` that is nearest to the query, or of the default face if its file has gone.
    pub fn load(&mut self, face: &Arc<Face>, query: FaceQuery) -> u32 {
        self.try_load(face, query)
            .or_else(|| self.try_load(&BUNDLED[0], query))
            .expect("the bundled default font can always be read")
    }

    fn try_load(&mut self, face: &Arc<Face>, query: FaceQuery) -> Option<u32> {
        let address = Arc::as_ptr(face).addr();
        let &mut (_, id) = self.faces.entry(address).or_insert_with(|| {
            let mut info = face.info.clone();
            let names = [format!("{address:x}"), CHOSEN.to_owned()];
            info.families = names.map(|name| (name, Language::English_UnitedStates)).into();
            (face.clone(), self.system.db_mut().push_face_info(info))
        });
        let weight = face.weight_near(query.weight);
        let slanted = query.italic && !face.is_italic() && !face.is_colored();
        let emboldened = query.weight >= 600 && weight < 550 && !face.is_colored();
        let key = (id, weight, slanted, emboldened);
        if let Some(&number) = self.numbers.get(&key) {
            return Some(number);
        }

        let font = self.system.get_font(id, Weight(weight))?;
        let metrics = font.metrics();
        let em = f32::from(metrics.units_per_em);
        let metrics = FaceMetrics {
            ascent: metrics.ascent / em,
            descent: -metrics.descent / em,
            underline: metrics.underline.map_or(0.125, |line| -line.offset / em),
            strikethrough: metrics.strikeout.map_or(-0.3, |line| -line.offset / em),
            thickness: metrics.underline.map_or(0.07, |line| line.thickness / em).max(0.05),
        };
        let is_inter = face.belongs_to(Font::INTER) && BUNDLED.iter().any(|own| Arc::ptr_eq(own, face));
        self.loaded.push(Loaded { alias: format!("{address:x}"), weight, is_inter, metrics });
        let number =
            self.rasterizer.register(Instance { font, index: face.info.index, weight, slanted, emboldened });
        self.numbers.insert(key, number);
        Some(number)
    }

    /// Appends the glyphs of `run`, in logical order, with clusters counted from `first_byte`.
    pub fn shape(&mut self, run: Run<'_>, first_byte: usize, glyphs: &mut Vec<WordGlyph>) {
        let loaded = &self.loaded[run.instance as usize];
        let mut features = FontFeatures::new();
        if loaded.is_inter {
            // Inter would turn "->" into an arrow and the x of "0x10" into a multiplication sign.
            features.disable(FeatureTag::CONTEXTUAL_ALTERNATES);
        }
        if run.tabular {
            features.enable(FeatureTag::new(b"tnum"));
        }
        let attrs = Attrs::new().family(Family::Name(&loaded.alias)).weight(Weight(loaded.weight));
        let attrs = AttrsList::new(&attrs.font_features(features));
        let level = if run.rtl { Level::rtl() } else { Level::ltr() };
        let range = 0..run.text.len();
        let mut word =
            ShapeWord::new(&mut self.system, run.text, &attrs, range, level, false, Shaping::Advanced);
        if run.rtl {
            word.glyphs.reverse();
        }
        glyphs.extend(word.glyphs.iter().map(|glyph| WordGlyph {
            instance: run.instance,
            index: glyph.glyph_id,
            cluster: (first_byte + glyph.start) as u16,
            advance: glyph.x_advance,
            offset: Vec2::new(glyph.x_offset, -glyph.y_offset),
        }));
    }
}

/// Text in one face and one direction.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    pub text: &'a str,
    pub instance: u32,
    pub rtl: bool,
    pub tabular: bool,
}
