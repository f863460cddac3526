//! What the process inherits: environment variables, its user and the time zone.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use refjvm_spec::ch2_structure::Type;
use refjvm_spec::ch5_linking::{Component, loading};
use rustix::process;

use crate::natives::prelude::*;

pub fn register(registry: &mut Registry) {
    registry.class("java/lang/ProcessEnvironment").add("environ", environment);
    let id = |get: fn() -> u32| move |vm: &mut Vm| vm.permit("the ids of its user").map(|()| i64::from(get()));
    registry
        .class("jdk/internal/misc/VM")
        .add("getuid", id(|| process::getuid().as_raw()))
        .add("geteuid", id(|| process::geteuid().as_raw()))
        .add("getgid", id(|| process::getgid().as_raw()))
        .add("getegid", id(|| process::getegid().as_raw()));
    registry
        .class("java/util/TimeZone")
        .add("getSystemTimeZoneID", |vm: &mut Vm, _: Option<Reference>| {
            let zone = if vm.host.is_isolated() { Some("UTC".into()) } else { find_time_zone(vm.release()) };
            zone.map(|zone| vm.string(&zone)).transpose()
        })
        // Asked for when the zone has no known name.
        .add("getSystemGMTOffsetID", |vm: &mut Vm| {
            let minutes = super::c_library::utc_offset() / 60;
            let offset =
                format!("{}{:02}:{:02}", if minutes < 0 { '-' } else { '+' }, minutes.abs() / 60, minutes.abs() % 60);
            vm.string(&format!("GMT{}", if minutes == 0 { "" } else { &offset }))
        });
}

/// Names and values by turns. An isolated run has none.
fn environment(vm: &mut Vm) -> Completion<Reference> {
    let variables: Vec<_> = std::env::vars_os().filter(|_| !vm.host.is_isolated()).flat_map(<[_; 2]>::from).collect();
    let bytes = loading::array_class_of(vm, Component::Primitive(Type::Byte))?;
    let array = vm.array(Component::Class(bytes), variables.len())?;
    for (text, index) in variables.iter().zip(0..) {
        let text = vm.byte_array(text.as_bytes())?;
        vm.set_component(array, index, text);
    }
    Ok(array)
}

const LOCAL_TIME: &str = "/etc/localtime";
const ZONE_DIRECTORY: &str = "/usr/share/zoneinfo";

/// Returns the name of the host's time zone, from the sources that the JDK of `release` consults.
fn find_time_zone(release: u16) -> Option<String> {
    let read_debian_setting = || {
        let setting = (release < 21).then(|| std::fs::read_to_string("/etc/timezone").ok())??;
        setting.lines().next().filter(|zone| !zone.is_empty()).map(String::from)
    };
    let zone = (std::env::var("TZ").ok().filter(|zone| !zone.is_empty()))
        .or_else(read_debian_setting)
        .or_else(|| get_zone_name(&std::fs::read_link(LOCAL_TIME).ok()?))
        .or_else(find_zone_by_content)?;
    Some(zone.trim_start_matches(':').trim_start_matches("posix/").into())
}

/// Returns the part of `path` after its `zoneinfo` directory.
fn get_zone_name(path: &Path) -> Option<String> {
    let mut parts = Vec::new();
    for part in path.to_str()?.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/").split_once("zoneinfo/")?.1.into())
}

/// Returns the name of a zone file of which `/etc/localtime` is a copy.
fn find_zone_by_content() -> Option<String> {
    let content = std::fs::read(LOCAL_TIME).ok()?;
    let is_candidate = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().as_bytes();
        !name.starts_with(b".") && !matches!(name, b"ROC" | b"posixrules" | b"localtime")
    };
    let all_zones = walkdir::WalkDir::new(ZONE_DIRECTORY).follow_links(true).into_iter().filter_entry(is_candidate);
    let common_zones = ["UTC", "GMT"].map(|zone| Path::new(ZONE_DIRECTORY).join(zone));
    let mut paths = common_zones.into_iter().chain(all_zones.flatten().map(walkdir::DirEntry::into_path));
    let path = paths.find(|path| {
        path.metadata().is_ok_and(|metadata| metadata.len() == content.len() as u64)
            && std::fs::read(path).is_ok_and(|candidate| candidate == content)
    })?;
    get_zone_name(&path)
}
