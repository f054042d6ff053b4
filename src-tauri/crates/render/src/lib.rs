//! Scenes to pixels.

mod error;

pub use error::Error;

use sandtable_scene::{Filter, Pixels, Scene, Viewport};

const MAX_SIDE: u32 = 16_384;
const MAX_PIXELS: u64 = 48 << 20;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AdapterInfo {
    pub name: String,
    pub backend: String,
    pub software: bool,
}

pub struct Gpu {
    adapter: AdapterInfo,
}

impl Gpu {
    pub fn new() -> Result<Self, Error> {
        Self::software()
    }

    pub fn software() -> Result<Self, Error> {
        Err(Error::failed("this build cannot draw yet"))
    }

    pub fn adapter(&self) -> &AdapterInfo {
        &self.adapter
    }

    pub fn render(&self, _: &Scene, _: &Viewport, _: &Filter) -> Result<Pixels, Error> {
        Err(Error::failed("this build cannot draw yet"))
    }
}
