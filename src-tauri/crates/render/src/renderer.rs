//! Walks a scene, and turns each item in view into cells or lines.

use foldhash::HashSet;
use sandtable_scene::{
    Color, Drawing, Figure, Filter, Item, Paint, Pixels, Rect, Scene, Shape, Text, Viewport,
};

use crate::Error;
use crate::atlas::Atlas;
use crate::cache::{Cache, key_of};
use crate::canvas::{Canvas, Image};
use crate::cell::{Texel, straight};
use crate::device::{Device, PIECE_SIDE};
use crate::pixel_rect::{PixelRect, snap};
use crate::sprite::ScaledSprite;
use crate::text::{Typesetter, text_key};
use crate::vector::{self, Fit, Line, Mesh};

pub struct Renderer {
    pub device: Device,
    atlas: Atlas,
    studio: Studio,
}

/// What is kept on the way from shapes to cells and triangles.
struct Studio {
    meshes: Cache<Mesh>,
    typesetter: Typesetter,
}

impl Renderer {
    pub fn new(device: Device) -> Self {
        let meshes = Cache::new(4 << 20, |mesh: &Mesh| size_of_val(&*mesh.triangles));
        Self { device, atlas: Atlas::new(), studio: Studio { meshes, typesetter: Typesetter::new() } }
    }

    pub fn render(&mut self, scene: &Scene, viewport: &Viewport, filter: &Filter) -> Result<Pixels, Error> {
        let Viewport { x, y, width, height, .. } = *viewport;
        let scale = f64::from(viewport.scale);
        let whole = PixelRect::new(x.into(), y.into(), width.into(), height.into());
        let background = if matches!(filter, Filter::Only(_)) { Color([0; 4]) } else { scene.background };
        let items = visible(scene, filter, scale, whole);

        let mut rgba = vec![0; width as usize * height as usize * 4];
        let texels: &mut [Texel] = rgba.as_chunks_mut().0;
        for piece in whole.squares(PIECE_SIDE.into(), whole) {
            let mut canvas = Canvas::new(&self.device, &mut self.atlas, piece, background);
            for (item, _) in items.iter().filter(|(_, reach)| reach.intersection(piece).is_some()) {
                self.studio.draw(item, scale, &mut canvas)?;
            }
            canvas.finish(|y, row| texels[whole.row(piece, y)].copy_from_slice(row))?;
        }
        if background.0[3] != 255 {
            texels.iter_mut().filter(|texel| texel[3] != 0).for_each(|texel| *texel = straight(*texel).0);
        }
        Ok(Pixels { width, height, rgba })
    }
}

/// The items to draw, each with the device pixels that it may touch.
fn visible<'a>(scene: &'a Scene, filter: &Filter, scale: f64, view: PixelRect) -> Vec<(&'a Item, PixelRect)> {
    let (listed, wanted): (HashSet<usize>, bool) = match filter {
        Filter::All => (HashSet::default(), false),
        Filter::Only(things) => (things.iter().copied().collect(), true),
        Filter::Without(things) => (things.iter().copied().collect(), false),
    };
    let in_view = |item: &'a Item| {
        let bounds = item.shape.bounds();
        let reach = PixelRect::nearest(bounds, scale).inflate(2).intersection(view)?;
        let passes = item.owner.is_some_and(|owner| listed.contains(&owner)) == wanted;
        (passes && item.opacity > 0.0 && bounds.right().is_finite() && bounds.bottom().is_finite())
            .then_some((item, reach))
    };
    scene.items.iter().filter_map(in_view).collect()
}

impl Studio {
    fn draw(&mut self, item: &Item, scale: f64, canvas: &mut Canvas) -> Result<(), Error> {
        let opacity = item.opacity.min(1.0);
        let nearest_pixel = |x: f32, y: f32| [snap(f64::from(x) * scale), snap(f64::from(y) * scale)];
        match &item.shape {
            Shape::Sprite(sprite) => {
                let Some(sprite) = ScaledSprite::new(sprite, scale) else { return Ok(()) };
                let origin = [sprite.target.left, sprite.target.top];
                let extent = sprite.target.translate(-origin[0], -origin[1]);
                canvas.image(Image { key: sprite.key(), extent, origin }, opacity, |part| sprite.cell(part))
            }
            Shape::Path(drawing) => (0..drawing.figures().len())
                .try_for_each(|index| self.draw_figure(drawing, index, scale, opacity, canvas)),
            Shape::Stamp { drawing, at } => {
                let image = Image {
                    key: key_of(("stamp", drawing.key(), scale.to_bits())),
                    extent: PixelRect::nearest(drawing.bounds(), scale).inflate(1),
                    origin: nearest_pixel(at.x, at.y),
                };
                canvas.image(image, opacity, |part| vector::cell(drawing.figures(), scale, Fit::Exact, part))
            }
            Shape::Text(text) => {
                let at_origin = Rect::new(0.0, 0.0, text.rect.width, text.rect.height);
                let image = Image {
                    key: text_key(text, scale),
                    extent: PixelRect::nearest(at_origin.inflate(Text::OVERHANG), scale),
                    origin: nearest_pixel(text.rect.x, text.rect.y),
                };
                canvas.image(image, opacity, |part| self.typesetter.cell(text, scale as f32, part))
            }
        }
    }

    fn draw_figure(
        &mut self,
        drawing: &Drawing,
        index: usize,
        scale: f64,
        opacity: f32,
        canvas: &mut Canvas,
    ) -> Result<(), Error> {
        let figure = &drawing.figures()[index];
        let in_view = |extent: &PixelRect| extent.intersection(canvas.rect).is_some();
        let Some(extent) = vector::extent(figure, scale).filter(in_view) else { return Ok(()) };
        let key = key_of(("figure", drawing.key(), index, scale.to_bits()));
        if let Figure { outline, paint: Paint::Solid(color), stroke: Some(stroke) } = figure {
            let line = || Line::new(outline, *stroke, scale, Fit::Grid, extent);
            let mesh = self.meshes.get_or_make(key, || Mesh::new(&line()));
            // Where triangles overlap, a translucent line would be painted twice.
            if !mesh.folds || (color.0[3] == 255 && opacity == 1.0) {
                return canvas.line(mesh, extent, *color, opacity);
            }
        }
        let paint = |part| vector::cell(std::slice::from_ref(figure), scale, Fit::Grid, part);
        canvas.image(Image { key, extent, origin: [0, 0] }, opacity, paint)
    }
}
