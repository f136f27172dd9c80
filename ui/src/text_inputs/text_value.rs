//! What the inputs whose value is their text share.

/// Gives a type with a field `entry` and a function `keeps_history` its builders, getters and setters, and its value.
macro_rules! holds_text {
    ($type:ty) => {
        impl $type {
            /// Shows this hint while it is empty. It is also its label, unless it is [given one](crate::UiSpawn::labelled).
            pub fn placeholder(mut self, hint: impl Into<String>) -> Self {
                self.entry.placeholder = hint.into();
                self
            }

            /// Takes no more than this many characters from the user.
            pub fn max_length(mut self, characters: usize) -> Self {
                self.entry.document.set_max_length(characters);
                self
            }

            /// Lets the user select and copy its text, but not change it.
            pub fn read_only(mut self) -> Self {
                self.entry.is_read_only = true;
                self
            }

            /// Its text, without what an input method is still composing.
            pub fn text(&self) -> &str {
                self.entry.document.text()
            }

            /// Replaces its text. If that differs, the user's edits can no longer be undone. Text that is only added to keeps
            /// its place in view.
            pub fn set_text(&mut self, text: impl std::fmt::Display) {
                self.entry.document.set_text(&text.to_string());
            }

            /// The selected bytes of its text. An empty range is the caret.
            pub fn selection(&self) -> std::ops::Range<usize> {
                self.entry.document.selection().range()
            }
        }

        impl $crate::ValueWidget for $type {
            type Value = String;

            fn value(&self) -> String {
                self.text().to_owned()
            }

            fn set_value(&mut self, text: String) {
                self.entry.document.set_text(&text);
            }

            fn has_value(&self, text: &String) -> bool {
                self.text() == text
            }

            fn edit_ending(cx: &mut Context, node: NodeId, _: bool) -> Result {
                if !Self::keeps_history(cx, node) {
                    cx.get_mut_quietly::<Self>(node)?.entry.document.clear_history();
                }
                Ok(())
            }
        }
    };
}
pub(super) use holds_text;
