//! Which face draws which grapheme.
//!
//! The answer depends on the settings and the grapheme alone, never on what has been loaded so far. It is found
//! here, from character maps, since cosmic-text's own search needs every font listed at the start, shapes with each
//! in turn, and skips the locale's font at a weight that font lacks.

use std::borrow::Cow;
use std::sync::Arc;

use cosmic_text::{Fallback, PlatformFallback};
use rustc_hash::FxHashMap;
use unicode_script::{Script, UnicodeScript};

use super::characters::{is_emoji, is_ideographic_symbol, is_invisible};
use super::faces::{BUNDLED, Face, INSTALLED};
use super::font::{Digest, Font, FontError};

const MAX_ADDED_FACES: usize = 1024;
/// Remembered family look-ups. A real app makes a few dozen.
const MAX_MATCHES: usize = 4096;
const EMOJI_FAMILIES: [&str; 4] = ["Noto Color Emoji", "Apple Color Emoji", "Segoe UI Emoji", "Twemoji"];

/// The part of a style that chooses a face.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct FaceQuery {
    pub family: Font,
    pub weight: u16,
    pub italic: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum FontSet {
    Own,
    Installed,
}

/// A world's fonts and font settings.
pub(super) struct FontBook {
    added: Vec<Arc<Face>>,
    /// The digest and the family of each added file.
    files: Vec<(u64, Font)>,
    default: Font,
    locale: String,
    uses_installed: bool,
    matches: FxHashMap<(FontSet, FaceQuery), Option<Arc<Face>>>,
}

impl Default for FontBook {
    fn default() -> Self {
        Self {
            added: Vec::new(),
            files: Vec::new(),
            default: Font::INTER,
            locale: sys_locale::get_locale().unwrap_or_else(|| "en-US".into()),
            uses_installed: true,
            matches: FxHashMap::default(),
        }
    }
}

impl FontBook {
    /// Adds the faces of a file, unless it is there already, and returns the family of the first.
    pub fn add(&mut self, file: Cow<'static, [u8]>) -> Result<Font, FontError> {
        let mut digest = Digest::new();
        digest.add(&file);
        if let Some(&(_, family)) = self.files.iter().find(|(known, _)| *known == digest.0) {
            return Ok(family);
        }
        let too_many = FontError::TooMany { limit: MAX_ADDED_FACES };
        // A collection states its own count, and the parser would try each.
        match swash::FontDataRef::new(&file).map(|collection| collection.len()) {
            None => return Err(FontError::Unreadable),
            Some(count) if count > MAX_ADDED_FACES - self.added.len() => return Err(too_many),
            Some(_) => {}
        }
        let mut faces = Face::all_in(Arc::new(file));
        faces.retain(|face| face.is_usable());
        let family = faces.first().ok_or(FontError::Unreadable)?.family();
        self.added.append(&mut faces);
        self.files.push((digest.0, family));
        self.matches.clear();
        Ok(family)
    }

    pub fn set_default(&mut self, font: Font) {
        self.default = if font == Font::DEFAULT { Font::INTER } else { font };
    }

    pub fn locale(&self) -> &str {
        &self.locale
    }

    pub fn set_locale(&mut self, locale: &str) {
        locale.clone_into(&mut self.locale);
    }

    pub fn set_uses_installed(&mut self, uses: bool) {
        self.uses_installed = uses;
    }

    /// Differs when some text could be laid out differently.
    pub fn fingerprint(&self) -> u64 {
        let mut digest = Digest::new();
        digest.add(&self.default.0.to_le_bytes());
        for (file, _) in &self.files {
            digest.add(&file.to_le_bytes());
        }
        let installed = if self.uses_installed { INSTALLED.as_slice() } else { &[] };
        for face in BUNDLED.iter().chain(installed) {
            digest.add(face.info.post_script_name.as_bytes());
            digest.add(&face.file_length().to_le_bytes());
        }
        if self.uses_installed {
            digest.add(han_locale(&self.locale).unwrap_or_default().as_bytes());
        }
        digest.0
    }

    /// The face that a style asks for. It gives lines their height.
    pub fn primary(&mut self, query: FaceQuery) -> Arc<Face> {
        [query.family, self.default]
            .into_iter()
            .filter(|family| *family != Font::DEFAULT)
            .find_map(|family| {
                let query = FaceQuery { family, ..query };
                self.best(FontSet::Own, query).or_else(|| self.best(FontSet::Installed, query))
            })
            .unwrap_or_else(|| self.bundled(Font::INTER, query))
    }

    /// The face for a grapheme. `japanese` says that there is kana near it.
    pub fn face_for(&mut self, grapheme: &str, query: FaceQuery, japanese: bool) -> Arc<Face> {
        let visible = || grapheme.chars().filter(|character| !is_invisible(*character));
        let base = visible().next().unwrap_or(' ');
        let script = if is_ideographic_symbol(base) { Script::Han } else { base.script() };
        let locale = han_locale(&self.locale).unwrap_or(if japanese { "ja" } else { "zh-CN" });
        let platform = PlatformFallback;
        let usual = [platform.script_fallback(script, locale), platform.common_fallback()];

        let whole = |face: &Face| visible().all(|character| face.covers(character));
        let pictured = |face: &Face| face.is_colored() && face.covers(base);
        is_emoji(grapheme)
            .then(|| self.search(query, &[&EMOJI_FAMILIES], &pictured))
            .flatten()
            .or_else(|| self.search(query, &usual, &whole))
            .or_else(|| self.search(query, &usual, &|face| face.covers(base)))
            // Its sign for a missing character is a plain box.
            .unwrap_or_else(|| self.bundled(Font::DEJAVU, query))
    }

    /// The first face that `fits`, of: the style's own, the default, added, bundled, `usual` and installed ones.
    fn search(
        &mut self,
        query: FaceQuery,
        usual: &[&[&str]],
        fits: &dyn Fn(&Face) -> bool,
    ) -> Option<Arc<Face>> {
        let with = |family| FaceQuery { family, ..query };
        let best_of = |faces: &[Arc<Face>]| {
            let fitting = faces.iter().filter(|face| fits(face));
            fitting.min_by_key(|face| face.distance(query.weight, query.italic)).cloned()
        };
        let fitting = |face: Arc<Face>| fits(&face).then_some(face);
        let own = fitting(self.primary(query))
            .or_else(|| fitting(self.primary(with(Font::DEFAULT))))
            .or_else(|| best_of(&self.added))
            .or_else(|| fitting(self.bundled(Font::INTER, query)))
            .or_else(|| fitting(self.bundled(Font::DEJAVU, query)))
            .or_else(|| best_of(&BUNDLED));
        if own.is_some() || !self.uses_installed {
            return own;
        }
        let mut families = usual.iter().copied().flatten().map(|name| with(Font::named(name)));
        families
            .find_map(|query| self.best(FontSet::Installed, query).and_then(fitting))
            .or_else(|| best_of(&INSTALLED))
    }

    fn bundled(&mut self, family: Font, query: FaceQuery) -> Arc<Face> {
        self.best(FontSet::Own, FaceQuery { family, ..query }).unwrap_or_else(|| BUNDLED[0].clone())
    }

    /// The member of a family that is nearest to the query.
    fn best(&mut self, set: FontSet, query: FaceQuery) -> Option<Arc<Face>> {
        let sets: [&[Arc<Face>]; 2] = match set {
            FontSet::Own => [&self.added, &BUNDLED],
            FontSet::Installed if self.uses_installed => [&INSTALLED, &[]],
            FontSet::Installed => return None,
        };
        if self.matches.len() >= MAX_MATCHES {
            self.matches.clear();
        }
        let find = || {
            let members = sets.into_iter().flatten();
            let members = members.filter(|face| face.belongs_to(query.family) && face.is_usable());
            members.min_by_key(|face| face.distance(query.weight, query.italic)).cloned()
        };
        self.matches.entry((set, query)).or_insert_with(find).clone()
    }
}

/// The tag by which cosmic-text knows a locale's Han forms. It matches whole tags, so `ja-JP` would get Chinese.
fn han_locale(locale: &str) -> Option<&'static str> {
    let parts = || locale.split(['-', '_', '.', '@']);
    let has = |wanted: &str| parts().any(|part| part.eq_ignore_ascii_case(wanted));
    let is = |language: &str| parts().next().is_some_and(|part| part.eq_ignore_ascii_case(language));
    Some(match () {
        () if is("ja") => "ja",
        () if is("ko") => "ko",
        () if is("yue") => "zh-HK",
        () if !is("zh") => return None,
        () if has("Hans") => "zh-CN",
        () if has("HK") || has("MO") => "zh-HK",
        () if has("TW") || has("Hant") => "zh-TW",
        () => "zh-CN",
    })
}
