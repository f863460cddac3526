//! The native methods of `java.base` that have no code are those that `docs/run.md` accounts for.

use refjvm::conformance::test_jdks;
use refjvm::machine::native_methods;
use refjvm::sources::Jdk;

#[test]
fn each_missing_native_is_accounted_for() {
    let (_, table) = include_str!("../../docs/run.md").split_once("| Not implemented |").unwrap();
    let first_cells = table.lines().take_while(|line| !line.is_empty()).filter_map(|line| line.split('|').nth(1));
    let listed: Vec<_> = first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
    let mut missing = Vec::new();
    for release in [17, 21, 25] {
        let natives = native_methods(&Jdk::open(&test_jdks::home(release)).unwrap(), "java.base").unwrap();
        assert!(natives.len() > 600);
        missing.extend(
            natives
                .into_iter()
                .filter(|native| !native.is_implemented)
                .map(|native| format!(".{}.{}.", native.class, native.name)),
        );
    }
    let covers = |entry: &str, method: &str| method.contains(&format!(".{entry}."));
    missing.retain(|method| !listed.iter().any(|entry| covers(entry, method)));
    assert_eq!(missing, [""; 0]);
}
