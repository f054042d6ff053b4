//! Keeps the page's types equal to the Rust ones. `UPDATE_GENERATED=1` rewrites them.

use std::collections::BTreeMap;
use std::path::Path;

use sandtable_workbench::Failure;
use sandtable_workbench::wire::{Event, PixelsRequest, Request, Results};
use ts_rs::{Config, TS, TypeVisitor};

#[derive(Default)]
struct Declarations(BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let config = Config::default();
        if T::output_path().is_none() || self.0.contains_key(&T::ident(&config)) {
            return;
        }
        self.0.insert(
            T::ident(&config),
            format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&config)),
        );
        T::visit_dependencies(self);
    }
}

#[test]
fn the_typescript_matches_the_rust_types() {
    let mut declarations = Declarations::default();
    declarations.visit::<Request>();
    declarations.visit::<Results>();
    declarations.visit::<Event>();
    declarations.visit::<PixelsRequest>();
    declarations.visit::<Failure>();
    let body = declarations.0.into_values().collect::<Vec<_>>().join("\n");
    let lines: Vec<&str> = body.lines().map(str::trim_end).collect();
    let generated =
        format!("// Generated from the workbench's wire types. Do not edit.\n\n{}\n", lines.join("\n"));

    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../ui/src/lib/backend/wire.ts");
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        std::fs::write(&path, &generated).unwrap();
    }
    assert!(std::fs::read_to_string(&path).unwrap() == generated, "run the tests with UPDATE_GENERATED=1");
}
