//! Natives that reach the operating system.

mod c_library;
mod channels;
mod file_streams;
mod file_system;
mod libraries;
mod linux_files;
mod management;
mod net;
mod os;
mod preferences;
mod process_environment;
mod processes;
mod properties;
mod selectors;
pub mod signals;
mod thread_dumps;
mod unix_dispatcher;
mod zip;
mod zlib;

use slab::Slab;

use super::descriptors::Descriptors;
use super::registry::Registry;

#[derive(Default)]
pub struct State {
    descriptors: Descriptors,
    directories: Slab<rustix::fs::Dir>,
    /// Created when the first channel is closed.
    disconnected_socket: Option<std::rc::Rc<os::Descriptor>>,
    /// Found on first use.
    has_ipv6: Option<bool>,
    /// The handle of an `Inflater` or `Deflater` is its key plus one. A stream is taken out while it is in use.
    zlib_streams: Slab<Option<zlib::Stream>>,
    signals: signals::Handlers,
}

pub fn register(registry: &mut Registry) {
    channels::register(registry);
    file_streams::register(registry);
    file_system::register(registry);
    libraries::register(registry);
    linux_files::register(registry);
    management::register(registry);
    net::register(registry);
    preferences::register(registry);
    process_environment::register(registry);
    processes::register(registry);
    properties::register(registry);
    selectors::register(registry);
    signals::register(registry);
    thread_dumps::register(registry);
    unix_dispatcher::register(registry);
    zip::register(registry);
}
