//! The exact coverage of a filled outline.

use lyon::geom::Point;
use sandtable_scene::Segment;
use zeno::{Command, Mask};

use super::outline::polylines;
use crate::pixel_rect::PixelRect;

/// A byte for each pixel of `place`, by the non-zero rule.
pub fn fill_mask(outline: &[Segment], scale: f64, place: PixelRect) -> Vec<u8> {
    let origin = [place.left, place.top];
    let mut commands = vec![];
    for polyline in polylines(outline, |value, axis| value * scale - origin[axis] as f64) {
        // zeno walks every pixel of an edge, in view or not, and its fixed-point numbers overflow on long ones.
        let mut polygon: Vec<Point<f64>> = polyline.points.iter().map(|point| point.to_f64()).collect();
        clip(&mut polygon, |at| at.x + 1.0);
        clip(&mut polygon, |at| at.y + 1.0);
        clip(&mut polygon, |at| place.width() as f64 + 1.0 - at.x);
        clip(&mut polygon, |at| place.height() as f64 + 1.0 - at.y);

        let mut corners = polygon.iter().map(|at| zeno::Point::from(at.to_f32().to_array()));
        commands.extend(corners.next().map(Command::MoveTo));
        commands.extend(corners.map(Command::LineTo));
    }
    Mask::new(&commands).size(place.width() as u32, place.height() as u32).render().0
}

/// Keeps the part where `depth`, the signed distance from a straight border, is not negative.
fn clip(polygon: &mut Vec<Point<f64>>, depth: impl Fn(Point<f64>) -> f64) {
    if polygon.iter().all(|&corner| depth(corner) >= 0.0) {
        return;
    }
    let corners = std::mem::take(polygon);
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        if depth(from) >= 0.0 {
            polygon.push(from);
        }
        if (depth(from) >= 0.0) != (depth(to) >= 0.0) {
            polygon.push(from.lerp(to, depth(from) / (depth(from) - depth(to))));
        }
    }
}
