// Lays cells of the atlas over the target, texel for pixel. Colours are premultiplied.

@group(0) @binding(0) var atlas: texture_2d<f32>;

struct Fragment {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat) to_texel: vec2f,
    @location(1) @interpolate(flat) opacity: f32,
}

@vertex
fn vertex(@location(0) pixel: vec2f, @location(1) to_texel: vec2f, @location(2) opacity: f32) -> Fragment {
    return Fragment(clip_from_pixel(pixel), to_texel, opacity);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    return textureLoad(atlas, vec2i(in.pixel.xy + in.to_texel), 0) * in.opacity;
}
