//! Figures, painted into cells or turned into triangles.

mod fill;
mod line;
mod mesh;
mod outline;

pub use fill::fill_mask;
pub use line::{Fit, Line};
pub use mesh::{Mesh, Triangle};

use sandtable_scene::{Figure, Paint, Point, Segment};

use crate::cell::{Cell, byte, mix, premultiplied};
use crate::pixel_rect::{PixelRect, snap};
use line::width_in_pixels;

/// The pixels that `figure` may touch, or `None` if it holds no point or a number that is not finite.
pub fn extent(figure: &Figure, scale: f64) -> Option<PixelRect> {
    let half_width = match figure.stroke {
        Some(stroke) if !stroke.width.is_finite() => return None,
        // A line may move and widen to fit the grid.
        Some(stroke) => width_in_pixels(stroke, scale) / 2.0 + 0.75,
        None => 0.0,
    };
    let (mut min, mut max) = ([f64::INFINITY; 2], [f64::NEG_INFINITY; 2]);
    for point in figure.outline.iter().flat_map(points) {
        if !(point.x.is_finite() && point.y.is_finite()) {
            return None;
        }
        let [x, y] = [f64::from(point.x) * scale, f64::from(point.y) * scale];
        (min, max) = ([min[0].min(x), min[1].min(y)], [max[0].max(x), max[1].max(y)]);
    }
    let [left, top] = min.map(|edge| snap((edge - half_width).floor()));
    let [right, bottom] = max.map(|edge| snap((edge + half_width).ceil()));
    Some(PixelRect { left, top, right, bottom }).filter(|extent| !extent.is_empty())
}

pub fn cell(figures: &[Figure], scale: f64, fit: Fit, part: PixelRect) -> Cell {
    let mut cell = Cell::clear(part);
    for figure in figures {
        if let Some(place) = extent(figure, scale).and_then(|extent| extent.intersection(part)) {
            paint(&mut cell, figure, scale, fit, place);
        }
    }
    cell
}

fn points(segment: &Segment) -> impl Iterator<Item = Point> + use<> {
    let points = match *segment {
        Segment::Move(to) | Segment::Line(to) => [Some(to), None, None],
        Segment::Quadratic(control, to) => [Some(control), Some(to), None],
        Segment::Cubic(first, second, to) => [Some(first), Some(second), Some(to)],
        Segment::Close => [None; 3],
    };
    points.into_iter().flatten()
}

fn paint(cell: &mut Cell, figure: &Figure, scale: f64, fit: Fit, place: PixelRect) {
    let mask = match figure.stroke {
        None => fill_mask(&figure.outline, scale, place),
        Some(stroke) => Line::new(&figure.outline, stroke, scale, fit, place).mask(place),
    };

    let scale = scale as f32;
    let centre_from = |origin: Point, x: i64, y: i64| {
        (x as f32 + 0.5 - origin.x * scale, y as f32 + 0.5 - origin.y * scale)
    };
    match figure.paint {
        Paint::Solid(color) => {
            let color = premultiplied(color);
            cell.paint(place, &mask, |_, _| color);
        }
        Paint::Linear { from, to, colors } => {
            let [first, last] = colors.map(premultiplied);
            let axis = ((to.x - from.x) * scale, (to.y - from.y) * scale);
            let per_length_squared = 1.0 / (axis.0 * axis.0 + axis.1 * axis.1);
            cell.paint(place, &mask, |x, y| {
                let (x, y) = centre_from(from, x, y);
                mix(first, last, byte((x * axis.0 + y * axis.1) * per_length_squared))
            });
        }
        Paint::Radial { centre, radius, colors } => {
            let [first, last] = colors.map(premultiplied);
            let per_radius = 1.0 / (radius * scale);
            cell.paint(place, &mask, |x, y| {
                let (x, y) = centre_from(centre, x, y);
                mix(first, last, byte((x * x + y * y).sqrt() * per_radius))
            });
        }
    }
}
