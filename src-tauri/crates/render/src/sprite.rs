//! Bitmaps resampled to their size on the device.

use std::ops::Range;

use sandtable_scene::{Bitmap, Sprite};

use crate::cache::key_of;
use crate::cell::Cell;
use crate::pixel_rect::{PixelRect, snap};

pub struct ScaledSprite<'a> {
    bitmap: &'a Bitmap,
    source: PixelRect,
    /// Where it lies on the device.
    pub target: PixelRect,
}

impl<'a> ScaledSprite<'a> {
    /// `None` when the source holds no pixel of the bitmap, or the target has no area.
    pub fn new(sprite: &'a Sprite, scale: f64) -> Option<Self> {
        let bitmap = &*sprite.bitmap;
        let source = PixelRect::nearest(sprite.source, 1.0).intersection(extent(bitmap))?;
        let near = PixelRect::nearest(sprite.target, scale);
        let target = if near.is_empty() {
            // Thinner than a pixel, it still shows.
            let middle = sprite.target.centre();
            let span = |start, length: i64, middle: f32| match length {
                1.. => (start, length),
                _ => (snap(f64::from(middle) * scale - 0.5), 1),
            };
            let (left, width) = span(near.left, near.width(), middle.x);
            let (top, height) = span(near.top, near.height(), middle.y);
            PixelRect::new(left, top, width, height)
        } else {
            near
        };
        (sprite.target.width > 0.0 && sprite.target.height > 0.0).then_some(Self { bitmap, source, target })
    }

    pub fn key(&self) -> u64 {
        key_of(("sprite", self.bitmap.key(), self.source, self.target.width(), self.target.height()))
    }

    /// `part` is measured from the target's corner.
    pub fn cell(&self, part: PixelRect) -> Cell {
        let Self { bitmap, source, target } = *self;
        let pixels: &[[u8; 4]] = bytemuck::cast_slice(bitmap.rgba());
        let columns: Vec<Window> =
            (part.left..part.right).map(|x| Window::new(x, target.width(), source.width())).collect();
        let first = columns[0].pixels().start;
        let count = columns[columns.len() - 1].pixels().end - first;
        let read = PixelRect::new(source.left + first as i64, source.top, count as i64, source.height());

        let mut texels = Vec::with_capacity((part.width() * part.height()) as usize);
        let mut sums = vec![[0.0; 4]; count];
        for y in part.top..part.bottom {
            sums.fill([0.0; 4]);
            let rows = Window::new(y, target.height(), source.height());
            for row in rows.pixels() {
                let weight = rows.weight(row) / 255.0;
                let line = &pixels[extent(bitmap).row(read, source.top + row as i64)];
                for (sum, &[r, g, b, a]) in sums.iter_mut().zip(line) {
                    add(sum, [r as f32, g as f32, b as f32, 255.0], weight * a as f32);
                }
            }
            texels.extend(columns.iter().map(|window| {
                let mut sum = [0.5; 4];
                for column in window.pixels() {
                    add(&mut sum, sums[column - first], window.weight(column));
                }
                [sum[0] as u8, sum[1] as u8, sum[2] as u8, sum[3] as u8]
            }));
        }
        Cell { rect: part, texels }
    }
}

fn extent(bitmap: &Bitmap) -> PixelRect {
    PixelRect::new(0, 0, bitmap.width().into(), bitmap.height().into())
}

fn add(sum: &mut [f32; 4], value: [f32; 4], weight: f32) {
    sum[0] += value[0] * weight;
    sum[1] += value[1] * weight;
    sum[2] += value[2] * weight;
    sum[3] += value[3] * weight;
}

/// The stretch of the source, along one axis, that a device pixel averages. It is never narrower than
/// a source pixel, which makes it an area filter when shrinking and a linear one when enlarging.
struct Window {
    first: usize,
    last: usize,
    first_weight: f32,
    inner_weight: f32,
    last_weight: f32,
}

impl Window {
    fn new(pixel: i64, target_length: i64, source_length: i64) -> Self {
        let step = source_length as f64 / target_length as f64;
        let width = step.max(1.0);
        let start = ((pixel as f64 + 0.5) * step - width / 2.0).clamp(0.0, source_length as f64 - width);
        let end = (start + width).min(source_length as f64);
        let (first, last) = (start.floor(), end.ceil() - 1.0);
        Self {
            first: first as usize,
            last: last as usize,
            first_weight: ((first + 1.0 - start) / width) as f32,
            inner_weight: (1.0 / width) as f32,
            last_weight: ((end - last) / width) as f32,
        }
    }

    fn pixels(&self) -> Range<usize> {
        self.first..self.last + 1
    }

    fn weight(&self, pixel: usize) -> f32 {
        match pixel {
            _ if pixel == self.first => self.first_weight,
            _ if pixel == self.last => self.last_weight,
            _ => self.inner_weight,
        }
    }
}
