use sandtable_scene::Color;

use crate::pixel_rect::PixelRect;

/// sRGB, multiplied by alpha.
pub type Texel = [u8; 4];

/// Part of an item at its size on the device, on its way to the atlas.
pub struct Cell {
    pub rect: PixelRect,
    pub texels: Vec<Texel>,
}

impl Cell {
    pub fn clear(rect: PixelRect) -> Self {
        Self { rect, texels: vec![[0; 4]; (rect.width() * rect.height()) as usize] }
    }

    /// Paints `color(x, y)` through `mask`, which holds a byte of coverage for each pixel of `place`.
    pub fn paint(&mut self, place: PixelRect, mask: &[u8], color: impl Fn(i64, i64) -> Texel) {
        let Some(shared) = place.intersection(self.rect) else { return };
        for y in shared.top..shared.bottom {
            let texels = &mut self.texels[self.rect.row(shared, y)];
            for ((texel, &coverage), x) in
                texels.iter_mut().zip(&mask[place.row(shared, y)]).zip(shared.left..)
            {
                if coverage != 0 {
                    *texel = over(faded(color(x, y), coverage), *texel);
                }
            }
        }
    }

    /// The smallest rectangle that holds all that is not clear.
    pub fn inked(&self) -> Option<PixelRect> {
        let rect = self.rect;
        let mut inked = PixelRect { left: rect.right, top: rect.bottom, right: rect.left, bottom: rect.top };
        for (row, y) in self.texels.chunks_exact(rect.width() as usize).zip(rect.top..) {
            let has_ink = |texel: &Texel| texel[3] != 0;
            if let (Some(first), Some(last)) = (row.iter().position(has_ink), row.iter().rposition(has_ink)) {
                inked.left = inked.left.min(rect.left + first as i64);
                inked.right = inked.right.max(rect.left + last as i64 + 1);
                inked.top = inked.top.min(y);
                inked.bottom = y + 1;
            }
        }
        (!inked.is_empty()).then_some(inked)
    }
}

pub fn premultiplied(Color([r, g, b, a]): Color) -> Texel {
    faded([r, g, b, 255], a)
}

pub fn straight([r, g, b, a]: Texel) -> Color {
    let alpha = u32::from(a);
    let restore =
        |value: u8| (u32::from(value) * 255 + alpha / 2).checked_div(alpha).unwrap_or(0).min(255) as u8;
    Color([restore(r), restore(g), restore(b), a])
}

/// The nearest byte to `share` of 255.
pub fn byte(share: f32) -> u8 {
    (share * 255.0 + 0.5) as u8
}

fn faded([r, g, b, a]: Texel, share: u8) -> Texel {
    let fade = |value: u8| ((value as u16 * share as u16 + 127) / 255) as u8;
    [fade(r), fade(g), fade(b), fade(a)]
}

fn over(top: Texel, bottom: Texel) -> Texel {
    let rest = faded(bottom, 255 - top[3]);
    // No channel exceeds its alpha, so no sum carries into the next.
    (u32::from_le_bytes(top) + u32::from_le_bytes(rest)).to_le_bytes()
}
