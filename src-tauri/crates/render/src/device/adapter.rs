//! Choosing an adapter.

use pollster::block_on;
use wgpu::DeviceType;

use crate::Error;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AdapterInfo {
    pub name: String,
    /// "Vulkan", "Metal" or "Direct3D 12".
    pub backend: String,
    /// Whether the processor does the drawing.
    pub software: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Choice {
    Best,
    Software,
}

/// Opens the best adapter that works, since a listed one may have a broken driver.
pub fn connect(choice: Choice) -> Result<(wgpu::Device, wgpu::Queue, AdapterInfo), Error> {
    // The default flags build pipelines to check indirect draws, of which there are none.
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.flags = wgpu::InstanceFlags::empty();
    let instance = wgpu::Instance::new(descriptor.with_env());

    let mut adapters = block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.retain(|adapter| choice == Choice::Best || adapter.get_info().device_type == DeviceType::Cpu);
    adapters.sort_by_key(|adapter| rank(adapter.get_info().device_type));

    let mut cause = String::from(match choice {
        Choice::Best => "none was found",
        Choice::Software => "no software adapter was found",
    });
    for adapter in adapters {
        let info = describe(adapter.get_info());
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: wgpu::Limits::downlevel_defaults().using_resolution(adapter.limits()),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        match block_on(adapter.request_device(&descriptor)) {
            Ok((device, queue)) => return Ok((device, queue, info)),
            Err(error) => {
                cause = format!("{} did not start: {error}", info.name);
                tracing::warn!("{cause}");
            }
        }
    }
    Err(Error::NoAdapter { cause })
}

/// Integrated comes first: the work is light, every pixel is read back, and a laptop's card may sleep on.
fn rank(kind: DeviceType) -> u8 {
    match kind {
        DeviceType::IntegratedGpu => 0,
        DeviceType::DiscreteGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    }
}

fn describe(info: wgpu::AdapterInfo) -> AdapterInfo {
    let backend = match info.backend {
        wgpu::Backend::Dx12 => "Direct3D 12".to_owned(),
        other => format!("{other:?}"),
    };
    AdapterInfo { name: info.name, backend, software: info.device_type == DeviceType::Cpu }
}
