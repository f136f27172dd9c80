//! The description of a picture, and how a world makes one.
//!
//! For each frame the `compositor` has the `inventory` take in the world's changes, which damages `views`; plans
//! the views that the cameras need now; and has each of them `repaint` its damage with a `brush`.

mod atlas;
mod brush;
pub(crate) mod compositor;
mod damage;
pub(crate) mod data;
pub(crate) mod data_3d;
pub(crate) mod data_texture;
mod framing;
mod grid;
mod groups;
mod hangers;
pub(crate) mod inventory;
mod layers;
mod recorder;
mod repaint;
mod residents;
mod tessellations;
pub(crate) mod thumbnails;
pub(crate) mod underlay;
mod views;

#[cfg(test)]
mod tests;
