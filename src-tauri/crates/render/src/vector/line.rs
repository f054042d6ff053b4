//! A stroked outline as straight legs. A pixel's coverage comes from its distance to them, here and in
//! `shaders/stroke.wgsl` alike.

use lyon::math::{Point, Vector, point};
use sandtable_scene::{Segment, Stroke};

use super::outline::{Polyline, REACH, is_rectilinear, polylines};
use crate::cell::byte;
use crate::pixel_rect::PixelRect;

/// In pixels. Every leg within reach of a pixel is measured, so a width needs a bound.
const MAX_WIDTH: f64 = 2048.0;

/// Measured in pixels, from the corner of the place that it was made for.
pub struct Line {
    pub polylines: Vec<Polyline>,
    pub pen: Pen,
}

#[derive(Clone, Copy)]
pub struct Pen {
    pub half_width: f32,
    /// The length of a dash, and of a dash with its gap. Equal for a solid line.
    pub dash: [f32; 2],
}

#[derive(Clone, Copy)]
pub struct Leg {
    pub start: Point,
    pub direction: Vector,
    pub length: f32,
    /// The length of the line before this.
    pub travelled: f32,
    /// Whether the line goes on past its start, and past its end.
    pub joined: [bool; 2],
}

/// Whether level and upright lines move onto whole pixels.
#[derive(Clone, Copy, PartialEq)]
pub enum Fit {
    /// For diagrams, where a line's sharpness must not vary with its place.
    Grid,
    /// For art, whose strokes must stay on its fills.
    Exact,
}

pub fn width_in_pixels(stroke: Stroke, scale: f64) -> f64 {
    (f64::from(stroke.width) * scale).clamp(1.0, MAX_WIDTH)
}

impl Line {
    pub fn new(outline: &[Segment], stroke: Stroke, scale: f64, fit: Fit, place: PixelRect) -> Self {
        let on_grid = fit == Fit::Grid && is_rectilinear(outline);
        let width = width_in_pixels(stroke, scale);
        let half_width = if on_grid { width.round() } else { width } / 2.0;
        let origin = [place.left, place.top];
        let polylines = polylines(outline, |value, axis| {
            let pixels = value * scale;
            let pixels = if on_grid { (pixels - half_width + 0.5).floor() + half_width } else { pixels };
            pixels - origin[axis] as f64
        });

        let dash =
            match stroke.dash.map(|dash| dash.map(|length| (f64::from(length) * scale).clamp(0.0, REACH))) {
                Some([drawn, skipped]) if drawn >= 0.0 && skipped > 0.0 => {
                    // Keeps the count of periods within what an `f32` holds.
                    let stretch = (0.25 / (drawn + skipped)).max(1.0);
                    [(drawn * stretch) as f32, ((drawn + skipped) * stretch) as f32]
                }
                _ => [1.0; 2],
            };
        Self { polylines, pen: Pen { half_width: half_width as f32, dash } }
    }

    /// A byte for each pixel of the `place` that this was made for.
    pub fn mask(&self, place: PixelRect) -> Vec<u8> {
        let (width, height) = (place.width() as usize, place.height() as usize);
        let mut mask = vec![0; width * height];
        let reach = self.pen.half_width + 1.0;
        let around = |a: f32, b: f32, limit| {
            (a.min(b) - reach) as usize..((a.max(b) + reach + 1.0) as usize).min(limit)
        };
        for legs in self.polylines.iter().map(legs) {
            for (leg, next) in legs.iter().zip(legs.iter().cycle().skip(1)) {
                let Leg { start, direction, length, .. } = *leg;
                for y in around(start.y, start.y + direction.y * length, height) {
                    // Only a stretch of a slanted leg is near this row.
                    let x_at =
                        |y: f32| start.x + direction.x * ((y - start.y) / direction.y).clamp(0.0, length);
                    let [from, to] = match direction.y {
                        0.0 => [start.x, start.x + direction.x * length],
                        _ => [x_at(y as f32 - reach), x_at(y as f32 + 1.0 + reach)],
                    };
                    for x in around(from, to, width) {
                        let coverage = self.pen.coverage(leg, next, point(x as f32 + 0.5, y as f32 + 0.5));
                        mask[y * width + x] = byte(coverage).max(mask[y * width + x]);
                    }
                }
            }
        }
        mask
    }
}

impl Pen {
    /// A leg covers its own length, and the wedge that opens between it and the `next`.
    fn coverage(self, leg: &Leg, next: &Leg, pixel: Point) -> f32 {
        /// So that rounding leaves no pixel between two legs.
        const OVERLAP: f32 = 0.02;
        let offset = pixel - leg.start;
        let (along, across) = (offset.dot(leg.direction), offset.cross(leg.direction));
        let (behind, beyond) = (-along, along - leg.length);
        let start = if leg.joined[0] { f32::from(behind <= OVERLAP) } else { (0.5 - behind).clamp(0.0, 1.0) };
        let (end, past) = match leg.joined[1] {
            false => ((0.5 - beyond).clamp(0.0, 1.0), 0.0),
            true if beyond <= 0.0 => (1.0, 0.0),
            true => (f32::from((pixel - next.start).dot(next.direction) <= 0.0), beyond),
        };
        let side = (self.half_width + 0.5 - (across * across + past * past).sqrt()).clamp(0.0, 1.0);
        side * (start + end - 1.0).min(self.ink(leg.travelled + along))
    }

    /// The share of a pixel that is not in a gap, `travelled` along the line.
    fn ink(self, travelled: f32) -> f32 {
        let [drawn, period] = self.dash;
        let before = |distance: f32| {
            let periods = (distance / period).floor();
            periods * drawn + (distance - periods * period).min(drawn)
        };
        if drawn < period { before(travelled + 0.5) - before(travelled - 0.5) } else { 1.0 }
    }
}

pub fn legs(&Polyline { ref points, closed }: &Polyline) -> Vec<Leg> {
    let count = if closed { points.len() } else { points.len() - 1 };
    let mut travelled = 0.0;
    let leg = |index: usize| {
        let step = points[(index + 1) % points.len()] - points[index];
        let length = step.length();
        let joined = [closed || index > 0, closed || index + 1 < count];
        let leg = Leg { start: points[index], direction: step / length, length, travelled, joined };
        travelled += length;
        leg
    };
    (0..count).map(leg).collect()
}
