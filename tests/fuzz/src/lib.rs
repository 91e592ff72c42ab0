//! Properties of the router's parsers. `scripts/fuzz` feeds them; the test here runs their seeds.

mod fixtures;
mod targets;

pub use targets::check;

#[test]
fn every_target_holds_for_its_seeds() {
    let seeds = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("seeds");
    let mut checked = 0;
    for target in seeds.read_dir().unwrap().map(Result::unwrap) {
        for seed in target.path().read_dir().unwrap().map(Result::unwrap) {
            check(
                target.file_name().to_str().unwrap(),
                &std::fs::read(seed.path()).unwrap(),
            );
            checked += 1;
        }
    }
    assert!(checked > 0, "{} has no seeds", seeds.display());
}
