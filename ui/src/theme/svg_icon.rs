//! Icons of one's own, drawn from SVG.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::{LazyLock, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, de};
use viewfinder_core::internal::draw::svg_icon;
use viewfinder_core::{Error, Image, Result};

/// The texts of icons that were read at run time stay for good, since an icon is `Copy`. This bounds them.
const KEPT_BYTES: usize = 16 << 20;

/// What an [`Icon`](crate::Icon) of one's own holds. [`Icon::svg`](crate::Icon::svg) makes one.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
pub struct SvgIcon {
    pub(super) text: &'static str,
    /// Whether it keeps its own colours.
    pub(super) colored: bool,
}

impl SvgIcon {
    /// The icon of a text that may go away. Each distinct text is kept once.
    pub(super) fn keeping(text: &str, colored: bool) -> Result<Self> {
        static KEPT: Mutex<(BTreeSet<&'static str>, usize)> = Mutex::new((BTreeSet::new(), 0));
        let (texts, bytes) = &mut *KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&text) = texts.get(text) {
            return Ok(Self { text, colored });
        }
        if *bytes + text.len() > KEPT_BYTES {
            return Err(Error::Limit {
                what: "the number of bytes in icons that are read from files",
                limit: KEPT_BYTES,
            });
        }
        let text: &'static str = text.to_owned().leak();
        texts.insert(text);
        *bytes += text.len();
        Ok(Self { text, colored })
    }

    /// Its image, which is read once. If it cannot be, the cause is logged once.
    pub(super) fn image(self) -> Option<Image> {
        static IMAGES: LazyLock<Mutex<FxHashMap<SvgIcon, Option<Image>>>> = LazyLock::new(Mutex::default);
        let read = || {
            let image = svg_icon(self.text, self.colored);
            image.inspect_err(|why| tracing::error!("cannot draw the icon {self:?}: {why}")).ok()
        };
        IMAGES.lock().unwrap_or_else(PoisonError::into_inner).entry(self).or_insert_with(read).clone()
    }
}

impl fmt::Debug for SvgIcon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The start is the same in all icons of a set.
        let end = self.text.trim_end();
        write!(f, "{:?}", format!("…{}", &end[end.floor_char_boundary(end.len().saturating_sub(60))..]))
    }
}

impl<'de> Deserialize<'de> for SvgIcon {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(rename = "SvgIcon", deny_unknown_fields)]
        struct Fields {
            text: String,
            #[serde(default)]
            colored: bool,
        }
        let Fields { text, colored } = Fields::deserialize(deserializer)?;
        Self::keeping(&text, colored).map_err(de::Error::custom)
    }
}
