//! Lists the files of `rules/` and `departures/`, so that the library can embed them all.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    ["rules", "departures"].into_iter().try_for_each(list)
}

fn list(folder: &str) -> io::Result<()> {
    println!("cargo::rerun-if-changed={folder}");
    let mut names = fs::read_dir(folder)?.map(|file| Ok(file?.file_name())).collect::<io::Result<Vec<_>>>()?;
    names.retain(|name| Path::new(name).extension() == Some("j".as_ref()));
    names.sort();
    let entry =
        |name| format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/{folder}/\", {name:?}))),");
    let out = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    let entries: String = names.iter().map(entry).collect();
    fs::write(Path::new(&out).join(format!("{folder}.rs")), format!("&[{entries}]"))
}
