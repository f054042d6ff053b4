//! A pixel does not depend on the picture that it is part of, or on what was drawn before.

use proptest::prelude::*;
use sandtable_scene::*;

use crate::golden::figures;
use crate::scenes::*;
use crate::{GPU, draw, open, seeded, view};

fn from_tiles(scene: &Scene, whole: Viewport) -> Vec<u8> {
    let mut rgba = vec![0; (whole.width * whole.height * 4) as usize];
    for top in (0..whole.height).step_by(256) {
        for left in (0..whole.width).step_by(256) {
            let (x, y) = (whole.x + left as i32, whole.y + top as i32);
            let tile = draw(scene, Viewport { x, y, ..view(whole.scale, 256, 256) });
            let length = (whole.width - left).min(256) as usize * 4;
            for (row, y) in tile.rgba.chunks(256 * 4).zip(top..whole.height) {
                rgba[(y * whole.width + left) as usize * 4..][..length].copy_from_slice(&row[..length]);
            }
        }
    }
    rgba
}

fn differing(a: &[u8], b: &[u8]) -> usize {
    a.chunks(4).zip(b.chunks(4)).filter(|(a, b)| a != b).count()
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn tiles_join_into_the_whole_picture(octaves in -3.0..3f32, x in 0.0..500f32, y in 0.0..300f32) {
        let scale = octaves.exp2();
        let whole = Viewport { x: (x * scale) as i32 - 256, y: (y * scale) as i32 - 256, ..view(scale, 600, 530) };
        for scene in [tree(60), figures()] {
            prop_assert_eq!(differing(&from_tiles(&scene, whole), &draw(&scene, whole).rgba), 0);
        }
    }
}

#[test]
fn a_line_far_longer_than_a_tile_joins_too() {
    let long = |from, to| path(line(polyline(&[from, to]), WHITE, 3.0, Some([7.0, 5.0])));
    let scene =
        scene(BLACK, [long((-9000.0, -2990.0), (9000.0, 3020.0)), long((-20_000.0, 9.0), (20_000.0, 9.0))]);
    let whole = view(8.0, 700, 400);
    let pixels = draw(&scene, whole);
    assert!(pixels.rgba.chunks(4).filter(|&pixel| pixel == WHITE.0).count() > 15_000);
    assert_eq!(differing(&from_tiles(&scene, whole), &pixels.rgba), 0);
}

#[test]
fn a_picture_may_hold_more_than_the_atlas() {
    // Each layer is a sixteenth of the atlas, and hides all but a stripe of the one before.
    let layer = |index: u8| {
        sprite(bitmap(1, 1, |_, _| [index, 0, 0, 255]), Rect::new(index.into(), 0.0, 512.0, 512.0))
    };
    let pixels = draw(&scene(WHITE, (0..20).map(layer)), view(1.0, 512, 512));
    for (index, pixel) in pixels.rgba.chunks(4).enumerate() {
        assert_eq!(pixel, [(index % 512).min(19) as u8, 0, 0, 255]);
    }
}

#[test]
fn threads_sharing_a_device_get_what_a_fresh_one_draws() {
    let (scene, fresh) = (&tree(30), &open());
    std::thread::scope(|scope| {
        for scale in [0.3, 0.7, 1.0, 2.5] {
            scope.spawn(move || {
                let viewport = view(scale, 256, 256);
                let expected = fresh.render(scene, &viewport, &Filter::All).unwrap();
                (0..3).for_each(|_| assert!(draw(scene, viewport) == expected));
            });
        }
    });
    assert_eq!(fresh.adapter(), GPU.adapter());
}
