//! The editing model behind the text inputs. It needs no world.
//!
//! A `document` holds the text, the selection and the history. A `view` shapes the `blocks` of it that are seen,
//! and `motion` moves the caret through them.

mod blocks;
mod boundaries;
pub(crate) mod document;
mod history;
pub(crate) mod motion;
mod places;
pub(crate) mod selection;
#[cfg(test)]
mod tests;
pub(crate) mod view;
