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
                match coverage {
                    0 => {}
                    255 => *texel = over(color(x, y), *texel),
                    _ => *texel = over(faded(color(x, y), coverage), *texel),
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

/// `from` where `share` is 0, and `to` where it is 255.
pub fn mix(from: Texel, to: Texel, share: u8) -> Texel {
    narrow(widen(from) * u64::from(255 - share) + widen(to) * u64::from(share))
}

fn faded(texel: Texel, share: u8) -> Texel {
    narrow(widen(texel) * u64::from(share))
}

fn over(top: Texel, bottom: Texel) -> Texel {
    if top[3] == 255 {
        return top;
    }
    // No channel exceeds its alpha, so no sum carries into the next.
    (u32::from_le_bytes(top) + u32::from_le_bytes(faded(bottom, 255 - top[3]))).to_le_bytes()
}

/// The low byte of each 16-bit lane. With a channel in each, one product scales all four.
const LANES: u64 = 0x00ff_00ff_00ff_00ff;

fn widen(texel: Texel) -> u64 {
    let packed = u64::from(u32::from_le_bytes(texel));
    (packed | packed << 24) & LANES
}

/// Divides each lane by 255, rounding to the nearest.
fn narrow(lanes: u64) -> Texel {
    let biased = lanes + 0x0080_0080_0080_0080;
    let divided = ((biased + ((biased >> 8) & LANES)) >> 8) & LANES;
    ((divided | divided >> 24) as u32).to_le_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_channel_mixes_to_the_nearest_byte() {
        for (value, share) in (0..=255u8).flat_map(|value| (0..=255u8).map(move |share| (value, share))) {
            let (from, to) = ([0, 255, value, !value], [value, value, 255, 77]);
            let exact = |i: usize| {
                f64::from(from[i]) + (f64::from(to[i]) - f64::from(from[i])) * f64::from(share) / 255.0
            };
            assert_eq!(mix(from, to, share), [0, 1, 2, 3].map(|i| exact(i).round() as u8));
        }
    }
}
