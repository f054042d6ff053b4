//! Outlines in device pixels, with their curves flattened.

use lyon::math::{Point, point};
use lyon::path::iterator::PathIterator;
use lyon::path::{Event, Path};
use sandtable_scene::Segment;

/// How far, in pixels, a flattened curve may stray.
pub const TOLERANCE: f32 = 0.04;
/// Lengths are cut to this many pixels, past which an `f32` cannot place an edge.
pub const REACH: f64 = (1 << 22) as f64;
/// Points closer than this many pixels are one.
const SHORTEST_STEP: f32 = 0.125;

/// At least two points, each apart from the next.
pub struct Polyline {
    pub points: Vec<Point>,
    pub closed: bool,
}

/// `to_pixels` takes a scene coordinate and its axis.
pub fn polylines(outline: &[Segment], to_pixels: impl Fn(f64, usize) -> f64) -> Vec<Polyline> {
    let axis = |value: f32, axis| to_pixels(value.into(), axis).clamp(-REACH, REACH) as f32;
    let apart = |a: Point, b: Point| a.distance_to(b) >= SHORTEST_STEP;
    let (mut polylines, mut points) = (vec![], vec![]);
    for event in path(outline, |at| point(axis(at.x, 0), axis(at.y, 1))).iter().flattened(TOLERANCE) {
        match event {
            Event::Begin { at: to } | Event::Line { to, .. } => {
                let to = exact(to).into();
                if points.last().is_none_or(|&last| apart(last, to)) {
                    points.push(to);
                }
            }
            Event::End { close, .. } => {
                let mut points = std::mem::take(&mut points);
                while close && points.len() > 1 && !apart(points[0], points[points.len() - 1]) {
                    points.pop();
                }
                if points.len() > 1 {
                    polylines.push(Polyline { closed: close && points.len() > 2, points });
                }
            }
            Event::Quadratic { .. } | Event::Cubic { .. } => {}
        }
    }
    polylines
}

/// Rounds to a binary fraction, so that moving the point by whole pixels loses nothing.
pub fn exact(at: Point) -> [f32; 2] {
    at.to_array().map(|value| (value * 64.0).round() / 64.0)
}

/// Whether the outline has straight parts, and all are level or upright. Its corners may be curves.
pub fn is_rectilinear(outline: &[Segment]) -> bool {
    /// In scene pixels. Sums of floats leave steps this small between the curves of a circle.
    const NOISE: f32 = 0.01;
    let path = path(outline, |at| point(at.x, at.y));
    let mut steps = path
        .iter()
        .filter_map(|event| match event {
            Event::Line { from, to } | Event::End { last: from, first: to, close: true } => {
                Some((to - from).abs())
            }
            _ => None,
        })
        .filter(|step| step.x.max(step.y) > NOISE)
        .peekable();
    steps.peek().is_some() && steps.all(|step| step.x.min(step.y) <= NOISE)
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
