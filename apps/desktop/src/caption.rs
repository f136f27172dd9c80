//! Labels in English, and in Japanese where a font has it.

use viewfinder::prelude::*;

const MARGIN: Vec2 = vec2(12.0, 9.0);

/// A bundle that gives its node a label at the top left, wrapped to the node's width.
pub struct Caption {
    english: &'static str,
    japanese: &'static str,
    style: TextStyle,
    separator: &'static str,
}

impl Caption {
    pub fn new(english: &'static str, japanese: &'static str, size: f32, color: Color) -> Self {
        Self { english, japanese, style: TextStyle::new(size, color), separator: "\n" }
    }

    pub fn on_one_line(self) -> Self {
        Self { separator: "   ", ..self }
    }

    pub fn to_text(&self, cx: &Context) -> Text {
        let mut text = Text::new("").with_style(self.style).span(Span::new(self.english).bold());
        if !cx.lay_out_text(self.japanese, &self.style, TextWidth::MaxContent).has_missing_glyphs() {
            text.push(format!("{}{}", self.separator, self.japanese));
        }
        text
    }
}

impl Bundle for Caption {
    fn attach(self, cx: &mut Context, parent: NodeId) -> Result {
        let (text, room) = (self.to_text(cx), cx.size(parent)? - 2.0 * MARGIN);
        cx.spawn(text).child_of(parent).at(MARGIN.x, MARGIN.y).size(room.x, room.y);
        Ok(())
    }
}
