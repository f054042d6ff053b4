use crate::{MAX_PIXELS, MAX_SIDE};

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("no graphics adapter can draw pictures here ({cause}); {REMEDY}")]
    NoAdapter { cause: String },
    #[error(
        "a picture of {width} x {height} pixels is too large: a side may have {MAX_SIDE} pixels and the whole \
         {MAX_PIXELS}; lower the scale or ask for a smaller part"
    )]
    TooLarge { width: u32, height: u32 },
    #[error("a picture cannot be drawn at a scale of {0}; give a finite number above 0")]
    BadScale(f32),
    #[error("drawing failed ({cause}); try again, which restarts the graphics device")]
    Failed { cause: String },
}

impl Error {
    pub(crate) fn failed(cause: impl ToString) -> Self {
        Self::Failed { cause: cause.to_string() }
    }
}

const REMEDY: &str = if cfg!(windows) {
    "install the graphics card's driver, or update Windows: version 10 and later can draw with no card"
} else if cfg!(target_os = "macos") {
    "macOS draws only through Metal, so update it, or in a virtual machine turn on graphics acceleration"
} else {
    "install a Vulkan driver, which needs no graphics card: `apt install libvulkan1 mesa-vulkan-drivers` on \
     Debian and Ubuntu, `dnf install vulkan-loader mesa-vulkan-drivers` on Fedora, `pacman -S vulkan-swrast` \
     on Arch"
};
