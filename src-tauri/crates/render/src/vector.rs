//! Figures painted into cells, with exact coverage: stamps, and the fills and gradients of paths.

use sandtable_scene::{Figure, Paint, Point, Segment, Stroke};
use zeno::{Cap, Command, Join, Mask, Style, Vector};

use crate::cell::{Cell, Texel, byte, premultiplied};
use crate::pixel_rect::{PixelRect, snap};

/// How far from a cell, in pixels, zeno's fixed-point numbers can safely reach.
const REACH: f64 = (1 << 19) as f64;

/// The pixels that `figure` may touch, or `None` if it holds no point or a number that is not finite.
pub fn extent(figure: &Figure, scale: f64) -> Option<PixelRect> {
    let half_width = match figure.stroke {
        Some(stroke) if !stroke.width.is_finite() => return None,
        Some(stroke) => width_in_pixels(stroke, scale) / 2.0,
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

pub fn cell(figures: &[Figure], scale: f64, part: PixelRect) -> Cell {
    let mut cell = Cell::clear(part);
    for figure in figures {
        if let Some(place) = extent(figure, scale).and_then(|extent| extent.intersection(part)) {
            paint(&mut cell, figure, scale, place);
        }
    }
    cell
}

pub fn width_in_pixels(stroke: Stroke, scale: f64) -> f64 {
    (f64::from(stroke.width) * scale).clamp(1.0, REACH)
}

/// The lengths drawn and skipped, or `None` for a solid line.
pub fn dash_in_pixels(stroke: Stroke, scale: f64) -> Option<[f32; 2]> {
    let dash = stroke.dash?.map(|length| (f64::from(length) * scale).clamp(0.0, REACH) as f32);
    (dash[1] > 0.0 && dash[0] >= 0.0).then_some(dash)
}

/// The coverage of each pixel of `place`, whose corner is the origin of `commands`.
pub fn mask<'a>(commands: &[Command], style: impl Into<Style<'a>>, place: PixelRect) -> Vec<u8> {
    Mask::new(commands).style(style.into()).size(place.width() as u32, place.height() as u32).render().0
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

fn paint(cell: &mut Cell, figure: &Figure, scale: f64, place: PixelRect) {
    let commands = commands(&figure.outline, scale, place);
    let mask = match figure.stroke {
        None => mask(&commands, zeno::Fill::NonZero, place),
        Some(stroke) => stroke_mask(&commands, stroke, scale, place),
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
            let colors = colors.map(premultiplied);
            let axis = ((to.x - from.x) * scale, (to.y - from.y) * scale);
            let per_length_squared = 1.0 / (axis.0 * axis.0 + axis.1 * axis.1);
            cell.paint(place, &mask, |x, y| {
                let (x, y) = centre_from(from, x, y);
                mix(colors, (x * axis.0 + y * axis.1) * per_length_squared)
            });
        }
        Paint::Radial { centre, radius, colors } => {
            let colors = colors.map(premultiplied);
            let per_radius = 1.0 / (radius * scale);
            cell.paint(place, &mask, |x, y| {
                let (x, y) = centre_from(centre, x, y);
                mix(colors, (x * x + y * y).sqrt() * per_radius)
            });
        }
    }
}

fn commands(outline: &[Segment], scale: f64, place: PixelRect) -> Vec<Command> {
    let axis =
        |value: f32, origin: i64| (f64::from(value) * scale - origin as f64).clamp(-REACH, REACH) as f32;
    let at = |point: Point| Vector::new(axis(point.x, place.left), axis(point.y, place.top));
    let start = outline.iter().flat_map(points).next().map(|first| Command::MoveTo(at(first)));
    let rest = outline.iter().map(|segment| match *segment {
        Segment::Move(to) => Command::MoveTo(at(to)),
        Segment::Line(to) => Command::LineTo(at(to)),
        Segment::Quadratic(control, to) => Command::QuadTo(at(control), at(to)),
        Segment::Cubic(first, second, to) => Command::CurveTo(at(first), at(second), at(to)),
        Segment::Close => Command::Close,
    });
    start.filter(|_| !matches!(outline[0], Segment::Move(_))).into_iter().chain(rest).collect()
}

fn stroke_mask(commands: &[Command], stroke: Stroke, scale: f64, place: PixelRect) -> Vec<u8> {
    let mut style = zeno::Stroke::new(width_in_pixels(stroke, scale) as f32);
    style.join(Join::Round).cap(Cap::Butt);
    match dash_in_pixels(stroke, scale) {
        None => mask(commands, style, place),
        // zeno widens dashes and gaps that are shorter than a pixel, so these are averaged instead.
        Some([drawn, skipped]) if drawn.min(skipped) < 1.0 => {
            let share = drawn / (drawn + skipped);
            mask(commands, style, place)
                .into_iter()
                .map(|coverage| (f32::from(coverage) * share) as u8)
                .collect()
        }
        Some(dash) => mask(commands, zeno::Stroke { dashes: &dash, ..style }, place),
    }
}

fn mix([from, to]: [Texel; 2], progress: f32) -> Texel {
    let share = u16::from(byte(progress));
    let channel = |i: usize| ((from[i] as u16 * (255 - share) + to[i] as u16 * share + 127) / 255) as u8;
    [channel(0), channel(1), channel(2), channel(3)]
}
