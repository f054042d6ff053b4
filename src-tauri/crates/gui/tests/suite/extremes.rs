//! Fonts, sprites and script that would take all the time or memory there is, and slips that hide things.

use sandtable_scene::{Item, Shape};
use sandtable_workbench::Area;
use sandtable_workbench::wire::SceneOptions;
use sandtable_workspace::{LayerSpec, Workspace};
use serde_json::json;

use crate::table::*;

const EFFECTS: &str = "common/scripted_effects/trial.txt";

/// The size of each bitmap that is drawn for the trial's elements, beside its background.
fn bitmaps(files: &Files) -> Vec<[u32; 2]> {
    fn collect(items: &[Item], sizes: &mut Vec<[u32; 2]>) {
        for item in items {
            match &item.shape {
                Shape::Sprite(sprite) => sizes.push([sprite.bitmap.width(), sprite.bitmap.height()]),
                Shape::Group(group) => collect(&group.items, sizes),
                _ => {}
            }
        }
    }
    let table = Table::of(files);
    let snapshot = Workspace::open(&table.root(), LayerSpec::default()).unwrap().snapshot();
    let viewer = sandtable_gui::Guis.viewer().unwrap();
    let mut sizes = Vec::new();
    collect(&viewer.scene(&snapshot, "gui:trial", &SceneOptions::default()).unwrap().0.items, &mut sizes);
    sizes.retain(|&size| size != [96, 96]);
    sizes
}

fn clicking(effect: &str) -> Files {
    trial(&button("go", 0, 0, ""), &format!("effects = {{ go_click = {{ {effect} }} }}"))
}

#[test]
fn a_font_cannot_make_a_line_of_any_size() {
    let drawn = |metrics: &str| {
        let font = format!("common lineHeight=18\nchar id=97 {metrics}\n");
        bitmaps(&with(
            trial(&text("long", 0, 0, &"a".repeat(16_000), ""), ""),
            "gfx/fonts/meridia_text_13.fnt",
            &font,
        ))
    };
    assert_eq!(drawn("width=8 height=8 xadvance=8"), [[8192, 8]]);
    assert_eq!(drawn("width=8 height=8 xadvance=0\nkerning first=97 second=97 amount=-512"), [[7688, 8]]);
    assert_eq!(drawn("width=512 height=512 xadvance=1"), [[515, 512]]);
}

#[test]
fn a_sprite_cannot_ask_for_any_number_of_pixels_or_tiles() {
    let drawn = |kind: &str, fields: &str| {
        let sprite = format!(
            "spriteTypes = {{ {kind} = {{ name = GFX_odd texturefile = gfx/flags/small/MER.tga {fields} }} }}"
        );
        bitmaps(&with(
            trial("iconType = { name = odd spriteType = GFX_odd }", ""),
            "interface/odd.gfx",
            &sprite,
        ))
    };
    assert_eq!(drawn("circularProgressBarType", "size = 99999"), [[256, 256]]);
    let tiled = "tilingCenter = yes size = { x = 19000 y = 19000 } borderSize = { x = -99999 y = -99999 }";
    assert_eq!(drawn("corneredTileSpriteType", tiled).len(), 1);
}

#[test]
fn work_on_a_long_array_counts_as_many_steps() {
    let growing = "for_loop_effect = { end = 999 resize_array = { array = a@var:v size = 100000 } }";
    let searching = "resize_array = { array = a size = 100000 } \
        for_each_loop = { array = a if = { limit = { is_in_array = { a = 7 } } } }";
    for effect in [growing, searching] {
        assert_eq!(Table::of(&clicking(effect)).codes(TRIAL), "SCRIPT_LIMIT", "{effect}");
    }
}

#[test]
fn a_runaway_is_told_once_and_does_not_cut_short_other_script() {
    let runaway = "for_loop_effect = { end = 999 resize_array = { array = a@var:v size = 100000 } }";
    let busy = "for_loop_effect = { end = 300 for_loop_effect = { end = 300 add_to_variable = { n = 1 } } }";
    let effects = format!("effects = {{ go_click = {{ runaway = yes }} count_click = {{ {busy} }} }}");
    let children = button("go", 0, 0, "") + &button("count", 0, 40, "") + &text("out", 0, 100, "[?n]", "");
    let table = Table::of(&with(trial(&children, &effects), EFFECTS, &format!("runaway = {{ {runaway} }}")));
    let related = [json!({ "id": "a", "clicks": ["go"] }), json!({ "id": "b", "clicks": ["count"] })];
    let reply = table.call("hoi4_gui_inspect", json!({ "windowName": TRIAL, "relatedScenarios": related }));
    let messages =
        reply["diagnostics"].as_array().unwrap().iter().map(|own| own["message"].as_str().unwrap());
    let stopped: Vec<_> = messages.filter_map(|message| message.split_once(" takes over")).collect();
    assert!(matches!(stopped[..], [("go_click", _)]), "{stopped:?}");
    assert_eq!(table.records(TRIAL, json!({ "clicks": ["count"] }))["out"]["text"], "90000");
}

#[test]
fn a_cost_is_not_sought_through_every_way_that_effects_name_each_other() {
    let never = "go_click_enabled = { always = no }";
    let files = trial(
        &button("go", 0, 0, ""),
        &format!("effects = {{ go_click = {{ wide = yes }} }} triggers = {{ {never} }}"),
    );
    let files = with(files, EFFECTS, &format!("wide = {{ {} }}", "wide = yes ".repeat(500)));
    assert_eq!(Table::of(&files).codes(TRIAL), "");
}

#[test]
fn elements_are_drawn_only_so_deep() {
    let nested = |depth: usize| {
        let opening: String =
            (0..depth).map(|level| format!("containerWindowType = {{ name = c{level} ")).collect();
        Table::of(&trial(&(opening + &"}".repeat(depth)), "")).codes(TRIAL)
    };
    assert_eq!([128, 129, 250].map(nested), ["", "PARENT_CYCLE", "PARENT_CYCLE"]);
}

#[test]
fn a_long_chain_of_windows_ends_in_a_finding() {
    let each = |line: fn(usize) -> String| (1..1500).map(line).collect::<String>();
    let windows = each(|n| format!("containerWindowType = {{ name = w{n} }}\n"));
    let scripts = each(|n| format!("s{n} = {{ window_name = w{n} parent_scripted_gui = s{} }}\n", n - 1));
    let files = with(fixture(), TRIAL_FILE, &format!("guiTypes = {{ {windows} }}"));
    let findings =
        Table::of(&with(files, TRIAL_SCRIPT, &format!("scripted_gui = {{ {scripts} }}"))).findings("w1");
    assert!(findings.iter().any(|own| own.message.starts_with("w130 lies within over 128 elements")));
}

#[test]
fn a_window_that_a_missing_brace_hides_says_where_that_is() {
    let windows = "guiTypes = {\n\tcontainerWindowType = {\n\t\tname = first\n\t\tsize = { width = 9\n\t}\n\
        \tcontainerWindowType = {\n\t\tname = second\n\t}\n}\n";
    let table = Table::of(&with(fixture(), TRIAL_FILE, windows));
    let listed = table.call("hoi4_gui_inspect", json!({})).to_string();
    assert!(listed.contains(r#""windowName":"second""#), "{listed}");
    let refusal = table.refusal("hoi4_gui_inspect", json!({ "windowName": "second" }));
    assert!(refusal.contains("the block at interface/trial.gui:4 is never closed"), "{refusal}");
    let unclosed = table.findings("first").into_iter().find(|own| own.code == "SOURCE_UNCLOSED_BLOCK");
    assert_eq!(unclosed.unwrap().location.start.line, 4);
}

#[test]
fn a_scenario_is_told_of_a_name_that_no_element_has() {
    let table = Table::of(&clicking(""));
    let told = |scenario| -> Vec<String> {
        let reply = table.call("hoi4_gui_render", json!({ "windowName": TRIAL, "scenario": scenario }));
        reply["diagnostics"]
            .as_array()
            .unwrap()
            .iter()
            .map(|own| own["message"].as_str().unwrap().into())
            .collect()
    };
    let sound = json!({
        "visibility": { "go": true, "trial_script": true },
        "selectedFrames": { "GFX_meridia_button": 1, "go[2]": 1 },
    });
    assert_eq!(told(sound), [""; 0]);
    assert_eq!(
        told(json!({ "elementStates": { "goo": "hover" } })),
        [
            "The scenario's elementStates names goo, which trial does not have. Correct the name. Did you mean go?"
        ]
    );
}
