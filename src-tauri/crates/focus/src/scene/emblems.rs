//! Chooses a stand-in's emblem and colours from the words in a focus's icon name, id and filters.

use icondata_mdi as mdi;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Theme {
    Army,
    Navy,
    Air,
    Industry,
    Science,
    Politics,
    Diplomacy,
    War,
    Left,
    Crown,
}

pub(super) struct Emblem {
    /// The starts of words that call for it.
    stems: &'static str,
    pub theme: Theme,
    /// An SVG path element in a box of 24 by 24.
    pub glyph: fn() -> &'static str,
}

macro_rules! emblems {
    ($($theme:ident $icon:ident $stems:literal,)*) => {
        &[$(Emblem { stems: $stems, theme: Theme::$theme, glyph: || mdi::$icon.data },)*]
    };
}

/// The more telling come first. Those with no stems are for focuses that give no hint.
pub(super) const EMBLEMS: &[Emblem] = emblems![
    Navy MdiSubmarine "submarine wolf uboat",
    Navy MdiFerry "battleship cruiser carrier destroyer convoy ship dreadnought",
    Navy MdiAnchor "nav fleet dockyard marine amphib port harbo sea admiral coast",
    Air MdiParachute "paratroop airborne",
    Air MdiBomb "bomb",
    Science MdiRocket "rocket missile jet",
    Science MdiAtom "nuclear nuke atom uran wonder",
    Science MdiRadar "radar radio electronic crypt comput",
    Air MdiAirplane "air fighter aviation plane pilot luft",
    Army MdiTank "tank armor armour panzer mechani",
    Army MdiTruck "motor truck supply logistic",
    Army MdiHorse "cavalry horse",
    Army MdiAmmunition "artillery ammun gun",
    Army MdiChessRook "fort bunker wall entrench",
    Army MdiPistol "infantry arms rifle weapon equipment militia",
    Industry MdiTrain "rail train",
    Industry MdiBridge "infrastructure road highway bridge",
    Industry MdiBarrel "oil fuel refiner rubber synthetic",
    Industry MdiPickaxe "mine mining steel coal resource excavat alumin tungsten",
    Industry MdiBarley "agri farm grain food rural peasant",
    Industry MdiLightningBolt "electri dam energy",
    Industry MdiFactory "factor industr manufact",
    Industry MdiHammerWrench "construct build develop",
    Industry MdiCog "production machin tool",
    Industry MdiCash "econom bank money tax invest budget debt currenc financ consumer market",
    Diplomacy MdiSwapHorizontalBold "trade export import exchange",
    Science MdiSchool "educat school universit academ literacy",
    Science MdiFlask "research scien tech innovat",
    Left MdiHammerSickle "communis soviet comintern marx socialis bolshev syndical",
    Left MdiArmFlex "worker union labor labour strike",
    Left MdiTorch "revolution uprising revolt liberat",
    Crown MdiCrown "monarch king crown royal emperor empire imperial kaiser throne",
    Crown MdiChurch "church relig faith christ catholic cleric",
    Politics MdiVote "democra elect vote liberal referend",
    Politics MdiScaleBalance "law court justice constitution rights neutral",
    Politics MdiBullhorn "propaganda press rally speech",
    Politics MdiEye "intelligence spy secret police agency purge surveil",
    Politics MdiHospitalBox "health hospital medic welfare",
    War MdiFire "fascis nazi coup terror",
    War MdiTarget "demand claim territor annex occup",
    War MdiSwordCross "war attack invade invasion conquer offensive",
    Diplomacy MdiHandshake "alliance ally allies befriend relation invite cooperat friend faction",
    Diplomacy MdiScriptText "treaty pact deal agreement guarantee",
    Diplomacy MdiEarth "diploma foreign colon world international influence",
    Army MdiShieldHalfFull "defen protect guard",
    Army MdiBookOpenVariant "doctrine tactic",
    Army MdiMedal "army militar officer soldier recruit conscript mobiliz manpower",
    Politics MdiAccountGroup "unity people social populat stability",
    Politics MdiBank "politic parliament congress government senate reform party",
    Politics MdiFlag "",
    Diplomacy MdiStar "",
    Crown MdiPillar "",
];

/// An index into [`EMBLEMS`]. Earlier hints count more.
pub(super) fn choose(hints: &[String]) -> usize {
    let called_for = |hint: &String| {
        let hint = hint.to_ascii_lowercase();
        let words: Vec<&str> = hint.split('_').collect();
        EMBLEMS.iter().position(|emblem| {
            emblem.stems.split_whitespace().any(|stem| words.iter().any(|word| word.starts_with(stem)))
        })
    };
    hints.iter().find_map(called_for).unwrap_or_else(|| {
        let plain = EMBLEMS.iter().filter(|emblem| emblem.stems.is_empty()).count();
        let seed: usize = hints.iter().take(2).flat_map(|hint| hint.bytes()).map(usize::from).sum();
        EMBLEMS.len() - 1 - seed % plain
    })
}
