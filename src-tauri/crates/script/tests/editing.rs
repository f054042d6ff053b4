use sandtable_script::localisation::Localisation;
use sandtable_script::{Edit, Entry, Overlap, Script, Span, Style, apply};

#[track_caller]
fn check(source: &str, key: &str, edit: impl Fn(Entry, &Style) -> Edit, expected: &str) {
    let script = Script::parse(source.as_bytes());
    let entry = script.root().descendants().find(|entry| entry.is(key)).unwrap();
    let edited = apply(script.source(), vec![edit(entry, &Style::of(script.source()))]).unwrap();
    assert_eq!(String::from_utf8(edited).unwrap(), expected);
}

#[test]
fn a_value_is_replaced_in_place() {
    let set = |text: &'static str| move |entry: Entry, style: &Style| entry.set_value(text, style);
    check("f = {\r\n\tx =  1 # why\r\n}", "x", set("2"), "f = {\r\n\tx =  2 # why\r\n}");
    check(
        "f = {\r\n  x = 1\r\n}\r\n",
        "x",
        set("{\n\ta = b\n}"),
        "f = {\r\n  x = {\r\n    a = b\r\n  }\r\n}\r\n",
    );
    check("f = { icon =\n x = 5 }", "icon", set("a"), "f = { icon = a\n x = 5 }");
    check("a{}b=1", "a", set("x"), "a = x b=1");
}

#[test]
fn removal_takes_empty_lines_and_leaves_comments() {
    let remove = |entry: Entry, _: &Style| entry.remove();
    check("f = {\r\n\tx = 1 \r\n\ty = 2\r\n}", "x", remove, "f = {\r\n\ty = 2\r\n}");
    check("f = {\n\tx = 1 # why\n}", "x", remove, "f = {\n\t# why\n}");
    check("f = { x = 1 y = 2 }", "x", remove, "f = { y = 2 }");
    check("w = 1 x = {}y = 2", "x", remove, "w = 1  y = 2");
    check("a = 1\n\nb = {\n}\n\nc = 1\n", "b", |entry, _| entry.remove_paragraph(), "a = 1\n\nc = 1\n");
}

#[test]
fn additions_match_their_neighbours() {
    let append = |entry: Entry, style: &Style| entry.append("n = 1", style).unwrap();
    check("f = {\r\n\tx = 1 # why\r\n}\r\n", "f", append, "f = {\r\n\tx = 1 # why\r\n\tn = 1\r\n}\r\n");
    check("f = { }", "f", append, "f = {\n\tn = 1\n}");
    check("f = { # none\n}", "f", append, "f = { # none\n\tn = 1\n}");
    check("f = {x = 1}", "f", append, "f = {x = 1 n = 1 }");
    check("f = {\n\tx = 1", "f", append, "f = {\n\tx = 1\n\tn = 1");
    check(
        "f = { x = 1 }",
        "x",
        |entry, style| entry.insert_after("n = 1 # c", style),
        "f = { x = 1 n = 1 # c\n }",
    );
}

#[test]
fn tidying_indents_by_braces() {
    assert_eq!(Style::tidy("  a = {\nb = \"{\" # {\n      } "), "a = {\n\tb = \"{\" # {\n}");
}

#[test]
fn overlapping_replacements_are_refused() {
    let edits =
        |bytes: &str| vec![Edit::replace(Span::new(0, 2), bytes), Edit::replace(Span::new(1, 3), bytes)];
    assert_eq!(apply(b"abcd", edits("x")), Err(Overlap(1)));
    assert_eq!(apply(b"abcd", edits("")).unwrap(), b"d");
}

#[test]
fn a_text_stays_one_line() {
    let file = Localisation::parse("\u{FEFF}l_english:\r\n  a: \"open\r\n".as_bytes());
    let style = Style::of(file.source());
    let edits =
        vec![file.set(file.texts()[0], "x"), file.insert(None, "b", "say \"hi\"\r\nc:0 \"\\", &style)];
    let edited = String::from_utf8(apply(file.source(), edits).unwrap()).unwrap();
    assert_eq!(edited, "\u{FEFF}l_english:\r\n  a: \"x\"\r\n  b: \"say \\\"hi\\\"\\nc:0 \\\"\\\\\"\r\n");
}
