//! Tells the fast engine whether the compiler will turn its calls in tail position into jumps.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(tail_calls)");
    let variable = |name| std::env::var(name).unwrap_or_default();
    let is_optimized = variable("OPT_LEVEL") == "3" && std::env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_none();
    let is_instrumented =
        ["sanitize", "instrument-coverage"].iter().any(|flag| variable("CARGO_ENCODED_RUSTFLAGS").contains(flag));
    let is_known_target = ["x86_64", "aarch64"].contains(&variable("CARGO_CFG_TARGET_ARCH").as_str());
    if is_optimized && is_known_target && !is_instrumented {
        println!("cargo::rustc-cfg=tail_calls");
    }
}
