use proptest::prelude::*;
use sandtable_scene::*;

use crate::scenes::*;
use crate::{draw, seeded, view};

const BOX: Rect = Rect::new(10.0, 10.0, 100.0, 30.0);

fn picture(text: Text) -> Pixels {
    draw(&scene(BLACK, [Shape::Text(text)]), view(1.0, 120, 50))
}

/// The smallest rectangle around what is not black.
fn inked(pixels: &Pixels) -> Option<Rect> {
    let lit = (0..).zip(pixels.rgba.chunks(4)).filter(|(_, pixel)| pixel[0] > 0);
    Rect::around(
        lit.map(|(index, _)| {
            Rect::new((index % pixels.width) as f32, (index / pixels.width) as f32, 1.0, 1.0)
        }),
    )
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn text_stays_in_its_box(
        words in "W[a-zA-Zа-я国家 \n]{0,80}", width in 20.0..100f32, height in 14.0..60f32, scale in 0.2..2f32,
    ) {
        let rect = Rect::new(10.0, 10.0, width, height);
        let pixels = draw(&scene(BLACK, [Shape::Text(label(&words, rect))]), view(scale, 256, 256));
        let allowed = Rect::new(10.0 * scale, 10.0 * scale, width * scale, height * scale).inflate(2.0 * scale + 1.5);
        let ink = inked(&pixels).unwrap();
        prop_assert!(ink.x >= allowed.x && ink.right() <= allowed.right(), "{ink:?}");
        prop_assert!(ink.y >= allowed.y && ink.bottom() <= allowed.bottom(), "{ink:?}");
    }
}

#[test]
fn capitals_are_centred_in_height_and_aligned_in_width() {
    let place = |align| inked(&picture(Text { align, ..label("HIH", BOX) })).unwrap();
    assert!((place(Align::Left).x - BOX.x).abs() <= 1.0);
    assert!((place(Align::Right).right() - BOX.right()).abs() <= 1.0);
    let centre = place(Align::Centre).centre();
    assert!((centre.x - BOX.centre().x).abs() <= 1.0 && (centre.y - BOX.centre().y).abs() <= 1.0);
}

#[test]
fn a_long_word_shrinks_before_it_breaks() {
    let place = inked(&picture(label("CONSTITUTIONALISM", BOX))).unwrap();
    assert!(place.height < 11.0 && place.width > 85.0, "{place:?}");
}

#[test]
fn what_cannot_fit_ends_in_an_ellipsis() {
    let one_line =
        |words: &str| picture(Text { min_size: 12.0, ..label(words, Rect { height: 14.0, ..BOX }) });
    assert!(one_line("First\nSecond") == one_line("First…"));
    assert!(one_line(&"ab ".repeat(1_000_000)) == one_line(&"ab ".repeat(20)));
}

/// A font that lacks two characters draws the same box for both.
#[test]
fn each_script_has_letters_of_its_own() {
    for weight in [Weight::Regular, Weight::Medium, Weight::Bold, Weight::Italic] {
        for pair in [["ł", "ő"], ["Ж", "ї"], ["国", "家"], ["あ", "カ"], ["한", "국"]] {
            let [a, b] = pair.map(|letter| picture(Text { weight, ..label(letter, BOX) }));
            assert!(a != b, "no font has {pair:?} in {weight:?}; on Debian, install fonts-noto-cjk");
        }
    }
}

#[test]
fn text_keeps_its_brightness_as_it_becomes_too_small_to_read() {
    let scene = scene(BLACK, [Shape::Text(label("Expand the northern rail network", BOX))]);
    let ink = |scale: f32| {
        let reds = draw(&scene, view(scale, 120, 50)).rgba.into_iter().step_by(4);
        reds.map(f32::from).sum::<f32>() / (scale * scale)
    };
    for scale in [0.05, 0.2, 0.33, 0.34, 0.6] {
        let share = ink(scale) / ink(1.0);
        assert!((0.7..1.4).contains(&share), "{share} at {scale}");
    }
}

#[test]
fn a_letter_larger_than_a_tile_matches_a_smaller_one() {
    let letter = Text { size: 32.0, shadow: None, ..label("g", Rect::new(0.0, 0.0, 40.0, 50.0)) };
    let scene = scene(BLACK, [Shape::Text(letter)]);
    let [small, large] = [6.0, 12.0].map(|scale| inked(&draw(&scene, view(scale, 480, 600))).unwrap());
    for (small, large) in [(small.x, large.x), (small.y, large.y), (small.bottom(), large.bottom())] {
        assert!((small * 2.0 - large).abs() <= 2.0, "{small} against {large}");
    }
}

#[test]
fn a_box_of_any_width_holds_text() {
    let rect = Rect { width: f32::MAX, ..BOX };
    assert_eq!(inked(&picture(label("Far away", rect))), None);
    let left = |rect| picture(Text { align: Align::Left, ..label("Near", rect) });
    assert!(left(rect) == left(BOX));
}
