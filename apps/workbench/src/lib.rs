//! The workbench: Viewfinder's showpiece.

pub mod gallery;
