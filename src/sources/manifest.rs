//! The main section of a jar's `META-INF/MANIFEST.MF`.

use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Default)]
pub struct Manifest {
    headers: Vec<(String, String)>,
}

impl Manifest {
    pub fn parse(bytes: &[u8]) -> Manifest {
        // Lines are folded at 72 bytes, which may split a character, so they are joined before they are decoded.
        let mut joined: Vec<Vec<u8>> = Vec::new();
        let lines = bytes.split(|&byte| byte == b'\n').map(|line| line.trim_suffix(b"\r"));
        for line in lines.take_while(|line| !line.is_empty()) {
            match (line.strip_prefix(b" "), joined.last_mut()) {
                (Some(more), Some(last)) => last.extend_from_slice(more),
                _ => joined.push(line.to_vec()),
            }
        }
        let header = |line: &Vec<u8>| {
            let line = String::from_utf8_lossy(line);
            line.split_once(':').map(|(name, value)| (name.to_owned(), value.trim().to_owned()))
        };
        Manifest { headers: joined.iter().filter_map(header).collect() }
    }

    /// The value of a header, such as `Main-Class`.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.headers.iter().rfind(|(header, _)| header.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    pub fn is_multi_release(&self) -> bool {
        self.get("Multi-Release").is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }

    /// What `Class-Path` names, for a jar that lies in `folder`.
    pub fn class_path(&self, folder: &Path) -> Vec<PathBuf> {
        let urls = self.get("Class-Path").unwrap_or_default().split_ascii_whitespace();
        let paths = urls.map(|url| percent_encoding::percent_decode_str(url.trim_prefix("file:")));
        paths.map(|path| folder.join(&*path.decode_utf8_lossy())).collect()
    }
}
