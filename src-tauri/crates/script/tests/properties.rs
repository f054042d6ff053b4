use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sandtable_script::localisation::Localisation;
use sandtable_script::{PieceKind, Script, Style, apply};

fn soup() -> impl Strategy<Value = Vec<u8>> {
    let fragments = [
        "{", "}", "=", "<", "!", "?", "\"", "\\", "#", ";", ":", " ", "\n", "\r\n", "\t", "a", "rgb", "@c",
        "1.5", "ж", "l_x", "\u{FEFF}",
    ];
    let fragment = prop_oneof![
        9 => prop::sample::select(fragments.to_vec()).prop_map(|text| text.as_bytes().to_vec()),
        1 => (0..0xFEu8).prop_map(|byte| vec![byte]),
    ];
    prop::collection::vec(fragment, 0..60).prop_map(|fragments| fragments.concat())
}

fn valid_script() -> impl Strategy<Value = String> {
    let gap = || prop::sample::select(vec![" ", "\n", "\r\n\t", " # note }\n"]);
    let entries = move |value: BoxedStrategy<String>| {
        let entry = ("[a-c]", value, gap()).prop_map(|(key, value, gap)| format!("{key} = {value}{gap}"));
        prop::collection::vec(entry, 1..4).prop_map(|entries| entries.concat())
    };
    let value = "[a-z0-9]{1,3}|\"[a-z #{}]{0,3}\"".prop_recursive(3, 20, 3, move |inner| {
        (gap(), entries(inner)).prop_map(|(gap, entries)| format!("{{{gap}{entries}}}"))
    });
    entries(value.boxed())
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1936), failure_persistence: None, cases: 2000, ..Config::default() })]

    #[test]
    fn any_bytes_print_back_and_no_word_is_lost(source in soup()) {
        let script = Script::parse(source.clone());
        prop_assert_eq!(script.print(), source.clone());
        for piece in script.pieces().iter().filter(|piece| piece.kind == PieceKind::Other) {
            prop_assert_eq!(piece.span.of(&source), b"rgb");
        }
        let pieces = Localisation::parse(source.clone()).pieces();
        prop_assert_eq!(pieces.iter().flat_map(|piece| piece.span.of(&source)).copied().collect::<Vec<_>>(), source);
    }

    #[test]
    fn any_entry_of_any_bytes_can_be_edited(source in soup()) {
        let (script, style) = (Script::parse(source.clone()), Style::of(&source));
        for entry in script.root().descendants() {
            let edits = [entry.remove_paragraph(), entry.set_value("v", &style), entry.insert_after("k = v", &style)];
            for edit in edits.into_iter().chain(entry.append("k = v", &style)) {
                prop_assert!(apply(&source, vec![edit]).is_ok());
            }
        }
    }

    #[test]
    fn edits_keep_valid_script_valid(source in valid_script(), pick: prop::sample::Index) {
        let (script, style) = (Script::parse(source.as_bytes()), Style::of(source.as_bytes()));
        let entries: Vec<_> = script.root().descendants().collect();
        let entry = *pick.get(&entries);
        let inner = entry.block().map_or(0, |block| block.descendants().count());
        for (edit, count) in [
            (entry.remove(), entries.len() - inner - 1),
            (entry.set_value("v", &style), entries.len() - inner),
            (entry.insert_after("k = {\n\tv = 1 # c\n}", &style), entries.len() + 2),
        ] {
            let edited = Script::parse(apply(script.source(), vec![edit]).unwrap());
            prop_assert_eq!(edited.problems(), &[]);
            prop_assert_eq!(edited.root().descendants().count(), count);
        }
    }

    #[test]
    fn any_text_reads_back(value in "[a-m \"\\\\\n#:ж§]{0,12}") {
        let file = Localisation::parse(Localisation::empty_file("english", "\n"));
        let edit = file.insert(None, "key", &value, &Style::of(file.source()));
        let edited = Localisation::parse(apply(file.source(), vec![edit]).unwrap());
        prop_assert_eq!(edited.problems(), &[]);
        prop_assert_eq!(edited.texts().iter().map(|&text| edited.value(text)).collect::<Vec<_>>(), [value]);
    }
}
