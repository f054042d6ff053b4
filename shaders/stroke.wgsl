// Antialiased, dashed lines. The triangles cover more than the line does, and each knows the
// straight segment that it lies along. Coverage comes from a pixel's distance to that segment, which
// also rounds the joins. Nothing is interpolated, so a pixel is the same in every tile that holds it.

struct Fragment {
    @builtin(position) pixel: vec4f,
    // The start, and the direction as a unit vector.
    @location(0) @interpolate(flat) segment: vec4f,
    // The segment's length, the line's length before it, and half the line's width.
    @location(1) @interpolate(flat) lengths: vec3f,
    // The length of a dash, and of a dash with its gap. Equal for a solid line.
    @location(2) @interpolate(flat) dash: vec2f,
    // For the segment's start and end: 1 where the line goes on, and 0 where it stops.
    @location(3) @interpolate(flat) joined: vec2f,
    // Premultiplied.
    @location(4) @interpolate(flat) color: vec4f,
}

@vertex
fn vertex(
    @location(0) pixel: vec2f,
    @location(1) segment: vec4f,
    @location(2) lengths: vec3f,
    @location(3) dash: vec2f,
    @location(4) joined: vec2f,
    @location(5) color: vec4f,
) -> Fragment {
    return Fragment(clip_from_pixel(pixel), segment, lengths, dash, joined, color);
}

// How much of the line's first `distance` pixels is ink.
fn ink_before(distance: f32, dash: vec2f) -> f32 {
    let periods = floor(distance / dash.y);
    return periods * dash.x + min(distance - periods * dash.y, dash.x);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let offset = in.pixel.xy - in.segment.xy;
    let along = dot(offset, in.segment.zw);
    let across = offset.x * in.segment.w - offset.y * in.segment.z;
    let ahead = in.lengths.x - along;

    // Past a join the line is round; past either of its own ends it is cut.
    let joined = in.joined > vec2f(0.0);
    let past = select(vec2f(0.0), max(-vec2f(along, ahead), vec2f(0.0)), joined);
    let side = saturate(in.lengths.z + 0.5 - length(vec2f(across, past.x + past.y)));
    let ends = select(saturate(vec2f(along, ahead) + 0.5), vec2f(1.0), joined);

    let travelled = in.lengths.y + along;
    let dashed = ink_before(travelled + 0.5, in.dash) - ink_before(travelled - 0.5, in.dash);
    let ink = select(saturate(dashed), 1.0, in.dash.x >= in.dash.y);

    return in.color * (side * min(ends.x + ends.y - 1.0, ink));
}
