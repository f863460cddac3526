//! The system properties that the machine and the platform supply.

use super::c_library::{self, AccountKey};
use super::file_streams::is_terminal;
use crate::machine::Entry;
use crate::natives::prelude::*;

const RAW: &str = "jdk/internal/util/SystemProps$Raw";

pub fn register(registry: &mut Registry) {
    registry.class(RAW).add("vmProperties", machine_properties).add("platformProperties", platform_properties);
}

/// Names and values by turns.
fn machine_properties(vm: &mut Vm) -> Completion<Reference> {
    let options = &vm.options;
    let home = options.jdk.as_ref().expect("only a JDK has this native").home().display();
    let entry = match &options.entry {
        Entry::Class(entry) | Entry::Jar(entry) | Entry::Module(entry) => entry.clone(),
        Entry::SourceFile(path) => format!("{} {path}", vm.get_source_launcher()),
        _ => String::new(),
    };
    let words = options.arguments.iter().map(|word| format!(" {}", word.display()));
    let inherited = std::env::var("LD_LIBRARY_PATH").ok().filter(|_| !vm.host.is_isolated());
    let inherited = inherited.map_or_default(|path| path + ":");
    let mut properties: Vec<(&str, String)> = vec![
        ("java.home", home.to_string()),
        ("sun.boot.library.path", format!("{home}/lib")),
        ("java.library.path", format!("{inherited}/usr/java/packages/lib:/usr/lib64:/lib64:/lib:/usr/lib")),
        ("java.class.path", String::new()),
        ("java.vm.specification.name", "Java Virtual Machine Specification".into()),
        ("java.vm.specification.vendor", "Oracle Corporation".into()),
        ("java.vm.specification.version", vm.release().to_string()),
        ("java.vm.name", "refjvm".into()),
        ("java.vm.vendor", "refjvm".into()),
        ("java.vm.version", env!("CARGO_PKG_VERSION").into()),
        ("java.vm.info", "interpreted mode".into()),
        ("jdk.debug", "release".into()),
        // Carriers are cheap here, and one is needed for each virtual thread that blocks with or on a monitor.
        ("jdk.virtualThreadScheduler.maxPoolSize", i16::MAX.to_string()),
        ("sun.java.launcher", "SUN_STANDARD".into()),
        ("sun.java.command", std::iter::once(entry).chain(words).collect()),
    ];
    properties.extend(options.properties.iter().map(|(name, value)| (name.as_str(), value.clone())));
    match &options.entry {
        Entry::Jar(path) => properties.push(("java.class.path", path.clone())),
        Entry::Module(name) => properties.push(("jdk.module.main", name.split('/').next().unwrap_or_default().into())),
        _ => {}
    }
    let texts: Vec<_> = properties.into_iter().flat_map(|(name, value)| [name.to_owned(), value]).collect();
    vm.string_array(texts)
}

/// Each value goes where a constant of the class says, if this release has that constant.
fn platform_properties(vm: &mut Vm) -> Completion<Reference> {
    let raw = vm.initialized_class(RAW)?;
    let constant = |vm: &Vm, name: &str| {
        vm.find_field(raw, name).map(|field| vm.static_field::<i32>(vm.static_place(field)) as usize)
    };
    let mut values = vec![Reference::NULL; constant(vm, "FIXED_LENGTH").unwrap_or_default()];
    let architecture = if cfg!(target_arch = "x86_64") { "amd64" } else { std::env::consts::ARCH };
    let fixed = [
        ("file_separator", "/"),
        ("path_separator", ":"),
        ("line_separator", "\n"),
        ("java_io_tmpdir", "/tmp"),
        ("os_name", "Linux"),
        ("os_arch", architecture),
        ("sun_arch_data_model", "64"),
        ("sun_cpu_endian", "little"),
        ("sun_io_unicode_encoding", "UnicodeLittle"),
    ];
    let varying = if vm.host.is_isolated() { isolated_properties() } else { host_properties(vm) };
    for (name, value) in fixed.into_iter().chain(varying.iter().map(|(name, value)| (*name, value.as_str()))) {
        if let Some(index) = constant(vm, &format!("_{name}_NDX")) {
            values[index] = vm.string(value)?;
        }
    }
    vm.reference_array("java/lang/String", &values)
}

const ENCODINGS: [&str; 3] = ["file_encoding", "native_encoding", "sun_jnu_encoding"];

fn isolated_properties() -> Vec<(&'static str, String)> {
    let fixed = [
        ("display_language", "en"),
        ("format_language", "en"),
        ("os_version", "0"),
        ("user_dir", "/"),
        ("user_home", "/"),
        ("user_name", "?"),
    ];
    fixed.into_iter().chain(ENCODINGS.map(|name| (name, "UTF-8"))).map(|(name, value)| (name, value.into())).collect()
}

fn host_properties(vm: &Vm) -> Vec<(&'static str, String)> {
    let user = c_library::user(AccountKey::Id(rustix::process::getuid().as_raw()));
    let [name, home] = user.ok().flatten().map_or([c"?".into(), c"?".into()], |user| [user.name, user.home]);
    let mut home = home.to_string_lossy().into_owned();
    // From JDK 19, `HOME` replaces a missing home directory and the root directory.
    if vm.release() >= 19 && home.len() < 2 {
        home = std::env::var_os("HOME")
            .filter(|home| !home.is_empty())
            .map_or("?".into(), |home| home.display().to_string());
    }
    let mut properties = vec![
        ("os_version", rustix::system::uname().release().to_string_lossy().into_owned()),
        ("user_dir", std::env::current_dir().unwrap_or_default().display().to_string()),
        ("user_home", home),
        ("user_name", name.to_string_lossy().into_owned()),
    ];

    let installed = c_library::locale_charset();
    let charset = installed.as_deref().unwrap_or("ANSI_X3.4-1968");
    let streams = [
        (0, "stdin_encoding"),
        (1, "stdout_encoding"),
        (1, "sun_stdout_encoding"),
        (2, "stderr_encoding"),
        (2, "sun_stderr_encoding"),
    ];
    let terminals = streams.into_iter().filter(|&(number, _)| is_terminal(vm, number)).map(|(_, name)| name);
    properties.extend(terminals.chain(ENCODINGS).map(|name| (name, charset.into())));

    for (category, language_key, country_key) in
        [("LC_MESSAGES", "display_language", "display_country"), ("LC_CTYPE", "format_language", "format_country")]
    {
        let mut settings = ["LC_ALL", category, "LANG"].into_iter().filter_map(|name| std::env::var(name).ok());
        let locale = settings.find(|locale| !locale.is_empty() && installed.is_some()).unwrap_or_default();
        let locale = match locale.split(['.', '@']).next().unwrap_or_default() {
            "" | "C" | "POSIX" => "en",
            locale => locale,
        };
        properties.extend([language_key, country_key].into_iter().zip(locale.split('_').map(String::from)));
    }
    properties
}
