//! Scenes to pixels.
//!
//! Lines of one colour are tessellated by lyon and antialiased in their shader. All else (sprites,
//! stamps, fills, text) is prepared once at its size in device pixels, kept as cells of one atlas, and
//! composited texel for pixel. Both depend only on the item and the scale, never on the viewport, which
//! is why tiles join exactly.

mod atlas;
mod batch;
mod cache;
mod canvas;
mod cell;
mod device;
mod error;
mod pixel_rect;
mod renderer;
mod sprite;
mod text;
mod vector;

pub use device::AdapterInfo;
pub use error::Error;

use std::panic::{AssertUnwindSafe, catch_unwind};

use parking_lot::Mutex;
use sandtable_scene::{Filter, Pixels, Scene, Viewport};

use device::{Choice, Device};
use renderer::Renderer;

const MAX_SIDE: u32 = 16_384;
const MAX_PIXELS: u64 = 48 << 20;

/// A graphics device, and what it remembers of recent pictures.
pub struct Gpu {
    choice: Choice,
    adapter: AdapterInfo,
    /// `None` after a failure, until the next picture opens a new device.
    renderer: Mutex<Option<Renderer>>,
}

impl Gpu {
    /// Takes a hardware adapter where there is one, or else the system's software adapter.
    pub fn new() -> Result<Self, Error> {
        Self::open(Choice::Best)
    }

    /// Takes the software adapter, whose pictures vary least between machines. macOS has none.
    pub fn software() -> Result<Self, Error> {
        Self::open(Choice::Software)
    }

    pub fn adapter(&self) -> &AdapterInfo {
        &self.adapter
    }

    /// Calls from several threads take turns. Items with coordinates that are not finite are left out.
    pub fn render(&self, scene: &Scene, viewport: &Viewport, filter: &Filter) -> Result<Pixels, Error> {
        let Viewport { scale, width, height, .. } = *viewport;
        if width.max(height) > MAX_SIDE || u64::from(width) * u64::from(height) > MAX_PIXELS {
            return Err(Error::TooLarge { width, height });
        }
        if !(scale.is_finite() && scale > 0.0) {
            return Err(Error::BadScale(scale));
        }

        let mut slot = self.renderer.lock();
        without_panic(|| {
            let mut renderer = match slot.take() {
                Some(renderer) => renderer,
                None => Renderer::new(Device::open(self.choice)?.0),
            };
            let pixels = renderer.render(scene, viewport, filter)?;
            *slot = Some(renderer);
            Ok(pixels)
        })
    }

    fn open(choice: Choice) -> Result<Self, Error> {
        without_panic(|| {
            let (device, adapter) = Device::open(choice)?;
            Ok(Self { choice, adapter, renderer: Mutex::new(Some(Renderer::new(device))) })
        })
    }
}

/// wgpu panics on some faults of a driver, and the font libraries on some damaged fonts.
fn without_panic<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str);
        Err(Error::failed(message.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic")))
    })
}

#[cfg(test)]
mod tests {
    use sandtable_scene::{Color, Rect};

    use super::*;

    #[test]
    fn a_lost_device_costs_one_picture() {
        let gpu = Gpu::new().unwrap();
        let background = Color::rgb(0x102030);
        let scene = Scene {
            bounds: Rect::default(),
            background,
            items: vec![],
            things: vec![],
            home: None,
            grid: None,
        };
        let viewport = Viewport { scale: 1.0, x: 0, y: 0, width: 1, height: 1 };
        let render = || gpu.render(&scene, &viewport, &Filter::All);
        assert_eq!(render().unwrap().rgba, background.0);

        gpu.renderer.lock().as_ref().unwrap().device.destroy();
        assert!(matches!(render(), Err(Error::Failed { .. })));
        assert_eq!(render().unwrap().rgba, background.0);
    }

    #[test]
    fn a_panic_becomes_an_error_with_its_message() {
        let result: Result<(), Error> = without_panic(|| panic!("the driver is gone"));
        assert_eq!(result, Err(Error::failed("the driver is gone")));
    }
}
