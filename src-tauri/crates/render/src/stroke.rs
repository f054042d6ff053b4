//! Lines of one colour as triangles, for `shaders/stroke.wgsl`.

use lyon::math::{Point, point};
use lyon::path::iterator::PathIterator;
use lyon::path::{Event, Path};
use lyon::tessellation::{
    BuffersBuilder, LineCap, LineJoin, StrokeOptions, StrokeTessellator, StrokeVertex, VertexBuffers,
    VertexSource,
};
use sandtable_scene::{Segment, Stroke};

use crate::pixel_rect::PixelRect;
use crate::vector::{dash_in_pixels, width_in_pixels};

/// How far, in pixels, a flattened curve may stray.
const TOLERANCE: f32 = 0.05;
/// Points closer than this many pixels are one.
const SHORTEST_SEGMENT: f32 = 0.125;
/// Lines are cut short at this many pixels from their corner, where an `f32` has long lost the pixel.
const REACH: f64 = (1 << 30) as f64;

/// Measured in pixels, from the corner of the line's extent.
pub struct Mesh {
    pub triangles: Vec<Triangle>,
    pub half_width: f32,
    /// The length of a dash, and of a dash with its gap.
    pub dash: [f32; 2],
}

pub struct Triangle {
    pub corners: [[f32; 2]; 3],
    pub leg: Leg,
}

/// A straight part of a line.
#[derive(Clone, Copy)]
pub struct Leg {
    pub start: [f32; 2],
    pub direction: [f32; 2],
    pub length: f32,
    /// The length of the line before this.
    pub travelled: f32,
    /// For its start and its end: 1 where the line goes on, and 0 where it stops.
    pub joined: [f32; 2],
}

impl Mesh {
    pub fn new(outline: &[Segment], stroke: Stroke, scale: f64, extent: PixelRect) -> Self {
        // A level or upright line takes whole pixels, or its sharpness would vary with its place.
        let on_grid = is_rectilinear(outline);
        let width = width_in_pixels(stroke, scale);
        let width = if on_grid { width.round() } else { width };
        let axis = |value: f32, origin: i64| {
            let pixels = f64::from(value) * scale - origin as f64;
            let pixels = if on_grid { (pixels - width / 2.0 + 0.5).floor() + width / 2.0 } else { pixels };
            pixels.clamp(-REACH, REACH) as f32
        };
        let path = path(outline, |at| point(axis(at.x, extent.left), axis(at.y, extent.top)));

        let dash = dash_in_pixels(stroke, scale).map_or([1.0; 2], |[drawn, skipped]| {
            // Keeps the shader's count of periods within what an `f32` holds.
            let stretch = (0.25 / (drawn + skipped)).clamp(1.0, f32::MAX);
            [drawn * stretch, (drawn + skipped) * stretch]
        });
        let mut mesh = Self { triangles: vec![], half_width: width as f32 / 2.0, dash };
        let mut points: Vec<Point> = vec![];
        for event in path.iter().flattened(TOLERANCE) {
            match event {
                Event::Begin { at: to } | Event::Line { to, .. } => {
                    let to = Point::from(exact(to));
                    if points.last().is_none_or(|last| last.distance_to(to) >= SHORTEST_SEGMENT) {
                        points.push(to);
                    }
                }
                Event::End { close, .. } => mesh.add_polyline(std::mem::take(&mut points), close),
                Event::Quadratic { .. } | Event::Cubic { .. } => {}
            }
        }
        mesh.triangles.shrink_to_fit();
        mesh
    }

    fn add_polyline(&mut self, mut points: Vec<Point>, closed: bool) {
        while closed && points.len() > 1 && points[0].distance_to(points[points.len() - 1]) < SHORTEST_SEGMENT
        {
            points.pop();
        }
        if points.len() < 2 {
            return;
        }
        let closed = closed && points.len() > 2;
        let legs = legs(&points, closed);

        // Mitres and square caps, on a wider line, cover every pixel that round joins and soft edges touch.
        let options = StrokeOptions::tolerance(TOLERANCE)
            .with_line_width(2.0 * self.half_width + 1.25)
            .with_line_join(LineJoin::MiterClip)
            .with_line_cap(LineCap::Square);
        let mut builder = Path::builder();
        builder.add_polygon(lyon::path::Polygon { points: &points, closed });
        let path = builder.build();
        let mut buffers: VertexBuffers<([f32; 2], usize), u32> = VertexBuffers::new();
        let mut output = BuffersBuilder::new(&mut buffers, |vertex: StrokeVertex| {
            let (VertexSource::Endpoint { id } | VertexSource::Edge { from: id, .. }) = vertex.source();
            (exact(vertex.position()), id.to_usize())
        });
        let tessellated =
            StrokeTessellator::new().tessellate_with_ids(path.id_iter(), &path, None, &options, &mut output);
        if let Err(error) = tessellated {
            tracing::warn!("a line of {} points is left out: {error}", points.len());
            return;
        }

        self.triangles.extend(buffers.indices.as_chunks::<3>().0.iter().map(|indices| {
            let [a, b, c] = indices.map(|index| buffers.vertices[index as usize]);
            let (first, last) = (a.1.min(b.1).min(c.1), a.1.max(b.1).max(c.1));
            let wraps = closed && first == 0 && last == points.len() - 1;
            let leg = legs[if wraps { last } else { first }.min(legs.len() - 1)];
            Triangle { corners: [a.0, b.0, c.0], leg }
        }));
    }
}

/// Rounds to a binary fraction, so that moving the point by whole pixels loses nothing.
fn exact(at: Point) -> [f32; 2] {
    at.to_array().map(|value| (value * 64.0).round() / 64.0)
}

fn legs(points: &[Point], closed: bool) -> Vec<Leg> {
    let count = if closed { points.len() } else { points.len() - 1 };
    let step = |index: usize| points[(index + 1) % points.len()] - points[index];
    let mut travelled = 0.0;
    let leg = |index: usize| {
        let length = step(index).length();
        let leg = Leg {
            start: points[index].to_array(),
            direction: (step(index) / length).to_array(),
            length,
            travelled,
            joined: [closed || index > 0, closed || index + 1 < count].map(f32::from),
        };
        travelled += length;
        leg
    };
    (0..count).map(leg).collect()
}

/// Whether the outline has straight parts, and all are level or upright. Its corners may be curves.
fn is_rectilinear(outline: &[Segment]) -> bool {
    let path = path(outline, |at| point(at.x, at.y));
    let mut lines = path
        .iter()
        .filter_map(|event| match event {
            Event::Line { from, to } | Event::End { last: from, first: to, close: true } => Some(to - from),
            _ => None,
        })
        .filter(|step| step.x != 0.0 || step.y != 0.0)
        .peekable();
    lines.peek().is_some() && lines.all(|step| step.x == 0.0 || step.y == 0.0)
}

fn path(outline: &[Segment], at: impl Fn(sandtable_scene::Point) -> Point) -> Path {
    let mut builder = Path::builder().with_svg();
    for segment in outline {
        match *segment {
            Segment::Move(to) => _ = builder.move_to(at(to)),
            Segment::Line(to) => _ = builder.line_to(at(to)),
            Segment::Quadratic(control, to) => _ = builder.quadratic_bezier_to(at(control), at(to)),
            Segment::Cubic(first, second, to) => _ = builder.cubic_bezier_to(at(first), at(second), at(to)),
            Segment::Close => builder.close(),
        }
    }
    builder.build()
}
