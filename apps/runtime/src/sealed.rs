//! Keeps the context's extension traits free to grow.

pub trait Sealed {}

impl Sealed for viewfinder_core::Context {}
