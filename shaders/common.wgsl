// Put before each of the other shaders.

// Every pass draws through the same oversized viewport, with the target in its middle. Triangles
// are then not clipped at a tile's edge, which would move their corners and change their pixels.
// `device/pipelines.rs` sets the viewport to match.
const VIEWPORT_SIDE: f32 = 8192.0;
const VIEWPORT_START: f32 = -3584.0;

fn clip_from_pixel(pixel: vec2f) -> vec4f {
    let unit = (pixel - VIEWPORT_START) * (2.0 / VIEWPORT_SIDE) - 1.0;
    return vec4f(unit.x, -unit.y, 0.0, 1.0);
}
