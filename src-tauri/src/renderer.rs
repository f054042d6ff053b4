use std::sync::OnceLock;

use sandtable_render::{AdapterInfo, Error, Gpu};
use sandtable_scene::{Filter, Pixels, Scene, Viewport};
use sandtable_workbench::Renderer;
use sandtable_workbench::wire::Adapter;

/// Opens the graphics device at first use, so that an agent that asks for no picture never pays for it.
#[derive(Default)]
pub struct LazyGpu(OnceLock<Result<Gpu, Error>>);

impl LazyGpu {
    fn gpu(&self) -> Result<&Gpu, String> {
        self.0.get_or_init(Gpu::new).as_ref().map_err(Error::to_string)
    }
}

impl Renderer for LazyGpu {
    fn adapter(&self) -> Adapter {
        match self.gpu().map(|gpu| gpu.adapter().clone()) {
            Ok(AdapterInfo { name, backend, software }) => Adapter::Ready { name, backend, software },
            Err(message) => Adapter::Missing { message },
        }
    }

    fn render(&self, scene: &Scene, viewport: &Viewport, filter: &Filter) -> Result<Pixels, String> {
        self.gpu()?.render(scene, viewport, filter).map_err(|error| error.to_string())
    }
}
