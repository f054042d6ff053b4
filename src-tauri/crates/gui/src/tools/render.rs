use foldhash::HashMap;
use sandtable_scene::{Filter, Scene, Viewport};
use sandtable_workbench::{Context, Failure, Picture, Reply, Severity, words};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::AnyObject;
use super::inspect::{findings_in, put_overview, summary};
use crate::check::Report;
use crate::gallery::{Choice, Exhibit, Group};
use crate::kit::Kit;
use crate::layout::Layout;
use crate::plan::Plan;
use crate::scenario::{Resolution, Scenario, State};
use crate::scene::{self, Variant};

pub(super) const STATES: &str = "GUI_STATES_RENDERED";
/// Clients shrink a larger picture, or refuse it.
const USUAL_SIDE: f32 = 1996.0;
/// A smaller window is enlarged, so that it can be read.
const SMALL_SIDE: f32 = 500.0;
const MAX_SIDE: f32 = 8192.0;
const MAX_PIXELS: u32 = 48 << 20;
const MAX_RESOLUTIONS: usize = 16;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Request {
    window_name: String,
    #[serde(default, alias = "after")]
    #[schemars(!default, with = "Option<Scenario>")]
    scenario: Scenario,
    /// After the scenario's own.
    #[serde(default)]
    clicks: Vec<String>,
    /// source-map numbers each element with its line.
    #[serde(default)]
    variant: Variant,
    /// Crops to this element, in a tab that shows it.
    element: Option<String>,
    /// Every tab, all 14 states, and four resolutions. Those that look alike are drawn once.
    #[serde(default)]
    gallery: bool,
    #[schemars(with = "Option<Vec<String>>")]
    states: Option<Vec<State>>,
    #[schemars(with = "Option<Vec<AnyObject>>")]
    resolutions: Option<Vec<Resolution>>,
    #[serde(default)]
    #[schemars(with = "Vec<AnyObject>")]
    related_scenarios: Vec<Scenario>,
    /// Drawn beside it, with the pixels that differ counted.
    #[serde(alias = "before")]
    #[schemars(with = "Option<AnyObject>")]
    comparison_scenario: Option<Scenario>,
    scale: Option<f32>,
    /// False stores the picture, and gives a link to it.
    inline: Option<bool>,
}

pub(super) fn render(
    mut request: Request,
    kit: &Kit,
    context: &Context,
    code: &str,
) -> Result<Picture, Failure> {
    if request.states.iter().flatten().count() > State::ALL.len()
        || request.resolutions.iter().flatten().count() > MAX_RESOLUTIONS
    {
        return Err(Failure::invalid(format!("Give at most 14 states and {MAX_RESOLUTIONS} resolutions.")));
    }
    let plan = Plan::of(kit, &request.window_name)?;
    request.scenario.clicks.append(&mut request.clicks);
    let element = request.element.as_deref().map(|id| plan.find(id)).transpose()?;
    let (scenario, layout) =
        crate::gallery::showing(&plan, &request.scenario, element.map_or("", |own| &own.id))?;
    let mut findings = findings_in(&plan, &request.scenario, &request.related_scenarios)?;
    let mut data =
        json!({ "offlineRepresentation": true, "comparison": { "changedPixels": 0, "changedRatio": 0 } });
    put_overview(&mut data, &layout);

    let all = if request.gallery || code == STATES { Choice::ALL } else { Choice::default() };
    let others: Vec<Scenario> =
        request.comparison_scenario.iter().chain(&request.related_scenarios).cloned().collect();
    let choice = Choice {
        tabs: all.tabs,
        states: request.states.as_deref().unwrap_or(all.states),
        resolutions: request.resolutions.as_deref().unwrap_or(all.resolutions),
        scenarios: &others,
    };
    let mut exhibits = choice.exhibits(&plan, &scenario)?;
    if let Some(other) = &request.comparison_scenario {
        data["comparison"] = difference([&Layout::of(&plan, other)?, &layout], context)?;
        (data["beforeScenario"], data["afterScenario"]) = (other.name().into(), scenario.name().into());
        ["changedPixels", "changedRatio"]
            .into_iter()
            .for_each(|key| data[key] = data["comparison"][key].clone());
    }
    if let Some(states) =
        request.states.as_ref().filter(|states| states.len() > 1 && states.len() < State::ALL.len())
    {
        let (mut report, missing) = (
            Report::new(&plan),
            State::ALL.into_iter().filter(|state| !states.contains(state)).map(State::name),
        );
        report.on(
            Severity::Info,
            "GUI_STATE_COVERAGE_MISSING",
            &plan.elements[0],
            &[],
            "",
            format!("The sheet leaves out {}. Ask for the gallery to see all.", words::some_of(missing)),
        );
        findings.extend(report.finish());
    }
    (data["stateCount"], data["resolutionCount"], data["scenarioCount"]) =
        (choice.states.len().into(), choice.resolutions.len().into(), (1 + others.len()).into());
    let text = summary(&layout, &findings);

    let (scene, usual) = if exhibits.is_empty() {
        let mut scene = scene::build(&layout, request.variant);
        if let Some(node) = request.element.as_deref().and_then(|id| layout.find(id)) {
            scene.bounds = node.rect.inflate(48.0);
        }
        data["area"] = json!(scene.bounds);
        let side = scene.bounds.width.max(scene.bounds.height);
        (scene, scenario.scale().max((SMALL_SIDE * 2.0 / side).floor().min(3.0)).min(USUAL_SIDE / side))
    } else {
        if !others.is_empty() && choice.states.is_empty() {
            exhibits.push(Exhibit {
                group: Group::Scenario,
                label: scenario.name().into(),
                scenario,
                layout,
            });
        }
        (sheet(&exhibits, request.variant, &mut data), 1.0)
    };
    let viewport = Viewport::covering(scene.bounds, request.scale.unwrap_or(usual));
    if request.scale.is_some_and(|scale| !(0.05..=8.0).contains(&scale))
        || viewport.width.max(viewport.height) as f32 > MAX_SIDE
        || viewport.width * viewport.height > MAX_PIXELS
    {
        return Err(Failure::new(
            "RENDER_DIMENSIONS_BLOCKED",
            format!(
                "Give a scale from 0.05 to 8, at which no side is over {MAX_SIDE} px, nor the whole over {MAX_PIXELS} pixels."
            ),
        ));
    }
    (data["scale"], data["variantCount"]) =
        (json!((f64::from(viewport.scale) * 1000.0).round() / 1000.0), 1.into());
    data["variants"] =
        json!([{ "variant": request.variant, "width": viewport.width, "height": viewport.height }]);
    // Without the game, each of its sprites and fonts has a note. Inspect lists them all.
    let (all, mut told) = (findings.len(), foldhash::HashMap::<&str, usize>::default());
    findings.retain(|own| {
        own.severity != sandtable_workbench::Severity::Info
            || *told.entry(own.code).and_modify(|count| *count += 1).or_insert(1) <= 2
    });
    data["omittedNoteCount"] = json!(all - findings.len());
    let reply = Reply::new(code, text, data).with_findings(findings);
    Ok(Picture {
        reply,
        scene,
        viewport,
        name: format!("{}.png", plan.name()),
        is_inline: request.inline != Some(false),
    })
}

fn sheet(exhibits: &[Exhibit], variant: Variant, data: &mut Value) -> Scene {
    let (mut pictures, mut firsts, mut listed) = (Vec::new(), HashMap::default(), Vec::new());
    for Exhibit { group, label, scenario, layout } in exhibits {
        let first = (*group == Group::State)
            .then(|| *firsts.entry(scene::look(layout)).or_insert(label))
            .filter(|&first| first != label);
        listed.push(json!({ "label": label, "clicks": scenario.clicks, "looksLike": first }));
        if first.is_none() {
            let variant = if *group == Group::Resolution { Variant::Full } else { variant };
            pictures.push((label.clone(), scene::build(layout, variant)));
        }
    }
    data["sheet"] = listed.into();
    scene::sheet(pictures)
}

fn difference(layouts: [&Layout; 2], context: &Context) -> Result<Value, Failure> {
    let [before, after] = layouts.map(|layout| scene::build(layout, Variant::Cropped));
    let area = before.bounds.union(after.bounds);
    let viewport = Viewport::covering(area, (4096.0 / area.width.max(area.height)).min(1.0));
    let draw = |scene: &Scene| {
        context
            .renderer
            .render(scene, &viewport, &Filter::All)
            .map_err(|message| Failure::new("RENDER_FAILED", message))
    };
    let (old, new) = (draw(&before)?.rgba, draw(&after)?.rgba);
    let changed = old.chunks(4).zip(new.chunks(4)).filter(|(old, new)| old != new).count();
    Ok(json!({ "changedPixels": changed, "changedRatio": changed as f64 / (new.len() / 4) as f64 }))
}
