use std::path::Path;

const VARIABLE: &str = "WEBKIT_DISABLE_DMABUF_RENDERER";

/// WebKitGTK's DMA-BUF renderer paints three times slower where there is no graphics card, and leaves the
/// window blank on some NVIDIA drivers. Call this first in `main`.
#[expect(unsafe_code, reason = "WebKitGTK takes this setting only from the environment")]
pub fn avoid_slow_or_broken_painting() {
    let at_risk = !Path::new("/dev/dri").exists() || Path::new("/sys/module/nvidia").exists();
    if at_risk && std::env::var_os(VARIABLE).is_none() {
        // SAFETY: no other thread has started.
        unsafe { std::env::set_var(VARIABLE, "1") };
    }
}
