//! The tokens from which every widget takes its look.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use viewfinder_core::{Color, Context, Error, NodeId, Result, StageId};

use crate::text::{Font, TextStyle};

/// A stage's colours and measures. Start from [`dark`](Self::dark) or [`light`](Self::light), change what you like, and
/// give it to [`set_theme`](crate::Ui::set_theme). In a file, what is left out is the dark theme's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Theme {
    /// Behind everything.
    pub background: Color,
    /// Panels and windows.
    pub surface: Color,
    /// What floats: menus, tooltips and dialogs.
    pub raised: Color,
    /// What is typed into or sunk in.
    pub field: Color,
    /// Buttons at rest.
    pub control: Color,
    /// The empty part of sliders, switches and progress bars.
    pub track: Color,
    /// Laid over what the pointer is on, and twice over what is pressed.
    pub highlight: Color,
    /// Separators and the edges of panels.
    pub border: Color,
    /// The edges of controls.
    pub control_border: Color,
    /// Text and icons.
    pub text: Color,
    /// Captions, hints and placeholders.
    pub text_muted: Color,
    /// What is chosen, primary or focused.
    pub accent: Color,
    /// Text and marks on the accent.
    pub on_accent: Color,
    /// Behind selected text and rows.
    pub selection: Color,
    /// Errors, and what destroys.
    pub danger: Color,
    /// Under what floats.
    pub shadow: Color,
    /// Over what lies behind a modal dialog.
    pub scrim: Color,
    /// The font family.
    pub font: Font,
    /// The size of ordinary text.
    pub font_size: f32,
    /// The height of buttons, fields and rows.
    pub control_height: f32,
    /// The corner radius of controls.
    pub radius: f32,
    /// The corner radius of panels, popups and windows.
    pub panel_radius: f32,
    /// The usual gap.
    pub spacing: f32,
    /// How strongly what is disabled shows, from 0 to 1.
    pub disabled_opacity: f32,
    /// How many seconds a change of look takes; 0 for none.
    pub transition: f32,
}

impl Default for Theme {
    fn default() -> Self {
        Self::dark()
    }
}

impl Theme {
    /// Light on dark: the default.
    pub const fn dark() -> Self {
        Self {
            background: Color::hex(0x141518),
            surface: Color::hex(0x1E2024),
            raised: Color::hex(0x292B31),
            field: Color::hex(0x16171A),
            control: Color::hex(0x30333A),
            track: Color::hex(0x41454E),
            highlight: Color::rgba(255, 255, 255, 18),
            border: Color::rgba(255, 255, 255, 22),
            control_border: Color::rgba(255, 255, 255, 30),
            text: Color::hex(0xE9EAEE),
            text_muted: Color::hex(0x9A9FAB),
            accent: Color::hex(0x3F6AEC),
            on_accent: Color::WHITE,
            selection: Color::rgba(78, 124, 255, 84),
            danger: Color::hex(0xD2383F),
            shadow: Color::rgba(0, 0, 0, 120),
            scrim: Color::rgba(0, 0, 0, 130),
            font: Font::DEFAULT,
            font_size: 13.0,
            control_height: 28.0,
            radius: 6.0,
            panel_radius: 10.0,
            spacing: 8.0,
            disabled_opacity: 0.42,
            transition: 0.1,
        }
    }

    /// Dark on light.
    pub const fn light() -> Self {
        Self {
            background: Color::hex(0xEFF0F3),
            surface: Color::WHITE,
            raised: Color::WHITE,
            field: Color::hex(0xF7F8FA),
            control: Color::WHITE,
            track: Color::hex(0xD5D8DF),
            highlight: Color::rgba(16, 24, 48, 14),
            border: Color::rgba(16, 24, 48, 26),
            control_border: Color::rgba(16, 24, 48, 46),
            text: Color::hex(0x1B1D23),
            text_muted: Color::hex(0x666C7A),
            accent: Color::hex(0x3563E9),
            selection: Color::rgba(53, 99, 233, 48),
            danger: Color::hex(0xD2323A),
            shadow: Color::rgba(16, 24, 48, 44),
            scrim: Color::rgba(16, 20, 32, 84),
            ..Self::dark()
        }
    }

    /// Whether its surfaces are darker than its text.
    pub fn is_dark(&self) -> bool {
        self.surface.luminance() < self.text.luminance()
    }

    /// The style of ordinary text.
    pub const fn text_style(&self) -> TextStyle {
        TextStyle::new(self.font_size, self.text).font(self.font).line_height(18.0 / 13.0)
    }

    /// The colour of focus rings: the accent, made to stand out from the surfaces.
    pub fn ring_color(&self) -> Color {
        if self.is_dark() { self.accent.lighter(0.25) } else { self.accent }
    }

    /// The side of an icon that goes with ordinary text.
    pub fn icon_size(&self) -> f32 {
        (self.font_size * 8.0 / 13.0).round() * 2.0
    }

    /// What lies under a canvas that has no background, in a window or a minimap.
    pub(crate) fn paper(&self) -> Color {
        self.surface.mix(self.text, 0.055)
    }

    pub(crate) fn check(&self) -> Result {
        const WHAT: &str = "a theme's measure";
        let Self { font_size, control_height, radius, panel_radius, spacing, .. } = *self;
        let all = [
            font_size,
            control_height,
            radius,
            panel_radius,
            spacing,
            self.disabled_opacity,
            self.transition,
        ];
        all.into_iter().try_for_each(|value| match value {
            0.0..=10_000.0 => Ok(()),
            _ if !value.is_finite() => Err(Error::NonFinite { what: WHAT }),
            _ => Err(Error::Invalid { what: WHAT, why: "must be from 0 to 10,000" }),
        })
    }
}

/// Sent to a stage when it gets another theme. Its widgets follow by themselves.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ThemeChanged;

#[derive(Clone, Default)]
pub(crate) struct StageTheme(pub Theme);
viewfinder_core::resource!(StageTheme, State; transient);

pub(crate) fn theme_of_stage(cx: &Context, stage: StageId) -> &Theme {
    static DEFAULT: LazyLock<Theme> = LazyLock::new(Theme::default);
    cx.resource_of_stage::<StageTheme>(stage).map_or(&DEFAULT, |theme| &theme.0)
}

pub(crate) fn theme_of(cx: &Context, node: NodeId) -> &Theme {
    theme_of_stage(cx, cx.stage_of(node).unwrap_or(cx.stage()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TestUi;
    use crate::{Button, Ui};

    #[test]
    fn another_theme_lays_out_its_own_stage_again_and_no_other() -> Result {
        let button = |cx: &mut Context| cx.spawn(Button::new("Go")).finish();
        let mut ui = TestUi::new(button);
        let inner = ui.add_stage(100.0, 100.0, button)?;
        let roomy: Theme = serde_json::from_str(r#"{ "control_height": 40 }"#).unwrap();
        ui.settle();
        ui.in_stage(inner, |cx| cx.set_theme(roomy))?;
        assert_eq!(ui.bounds("Go").height(), 28.0);
        assert_eq!(ui.in_stage(inner, |cx| cx.size(cx.find_widget(None, "Go")?))?.y, 40.0);
        assert!(
            ui.set_theme(Theme { font_size: f32::NAN, ..Theme::light() }).is_err() && ui.theme().is_dark()
        );
        Ok(())
    }

    #[test]
    fn text_has_the_contrast_that_wcag_asks_for() {
        for theme in [Theme::dark(), Theme::light()] {
            let surfaces = [theme.background, theme.surface, theme.raised, theme.field, theme.control];
            let on_surfaces = surfaces.into_iter().flat_map(|it| [(theme.text, it), (theme.text_muted, it)]);
            for (ink, paper) in
                on_surfaces.chain([(theme.on_accent, theme.accent), (theme.on_accent, theme.danger)])
            {
                let ratio = (ink.luminance() + 0.05) / (paper.luminance() + 0.05);
                assert!(ratio.max(1.0 / ratio) >= 4.5, "{ink} on {paper}: {ratio}");
            }
        }
    }

    #[test]
    fn the_screen_has_the_themes_background_until_it_is_given_another() -> Result {
        let mut ui = crate::testing::TestUi::new(|_| Ok(()));
        let screen = ui.screen();
        assert_eq!(ui.canvas(screen)?.background(), Theme::dark().background);
        ui.set_theme(Theme::light())?;
        assert_eq!(ui.canvas(screen)?.background(), Theme::light().background);
        ui.set_background(screen, Color::TEAL)?;
        ui.set_theme(Theme::dark())?;
        assert_eq!(ui.canvas(screen)?.background(), Color::TEAL);
        Ok(())
    }
}
