//! Lines of one colour as triangles, for `shaders/stroke.wgsl`.

use lyon::path::{Path, Polygon};
use lyon::tessellation::{
    BuffersBuilder, LineCap, LineJoin, StrokeOptions, StrokeTessellator, StrokeVertex, VertexBuffers,
    VertexSource,
};

use super::line::{Leg, Line, Pen, legs};
use super::outline::{Polyline, TOLERANCE, exact};

/// How far, in pixels, triangles reach past the line to hold its soft edge.
const FRINGE: f32 = 0.625;

pub struct Mesh {
    pub triangles: Vec<Triangle>,
    pub pen: Pen,
    /// Whether a bend is too tight for the line's width, so that triangles overlap inside it.
    pub folds: bool,
}

pub struct Triangle {
    pub corners: [[f32; 2]; 3],
    pub leg: Leg,
}

impl Mesh {
    pub fn new(line: &Line) -> Self {
        let mut mesh = Self { triangles: vec![], pen: line.pen, folds: false };
        line.polylines.iter().for_each(|polyline| mesh.add(polyline));
        mesh.triangles.shrink_to_fit();
        mesh
    }

    fn add(&mut self, polyline: &Polyline) {
        let (points, closed, legs) = (&polyline.points, polyline.closed, legs(polyline));
        let half_width = self.pen.half_width + FRINGE;
        self.folds |= folds(&legs, half_width);

        // Mitres and square caps cover every pixel that round joins and soft ends touch.
        let options = StrokeOptions::tolerance(TOLERANCE)
            .with_line_width(2.0 * half_width)
            .with_line_join(LineJoin::MiterClip)
            .with_line_cap(LineCap::Square);
        let mut builder = Path::builder();
        builder.add_polygon(Polygon { points, closed });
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

/// A join takes some length from the inside of both its legs, and may take at most half.
fn folds(legs: &[Leg], half_width: f32) -> bool {
    legs.iter().zip(legs.iter().cycle().skip(1)).filter(|(leg, _)| leg.joined[1]).any(|(leg, next)| {
        let cosine = leg.direction.dot(next.direction).clamp(-1.0, 1.0);
        let taken = half_width * ((1.0 - cosine) / (1.0 + cosine)).sqrt();
        2.0 * taken > leg.length.min(next.length)
    })
}
