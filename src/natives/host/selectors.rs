//! Waiting for many things at once: `epoll` for selectors, and `inotify` for watch services.

use rustix::event::{EventfdFlags, Timespec, epoll, eventfd};
use rustix::fs::inotify;
use rustix::net::{AddressFamily, SocketFlags, SocketType, socketpair};

use super::os::{self, Attempt, Buffer, Descriptor, Use, io};
use super::unix_dispatcher::{path, unix};
use crate::natives::prelude::*;

/// An event, as the library sees it, is the bits of what happened and then the number of the descriptor.
const EVENT_SIZE: i32 = 8;

pub fn register(registry: &mut Registry) {
    registry
        .class("sun/nio/ch/EPoll")
        .add("eventSize", |_: &mut Vm| EVENT_SIZE)
        .add("eventsOffset", |_: &mut Vm| 0)
        .add("dataOffset", |_: &mut Vm| 4)
        .add("create", |vm: &mut Vm| {
            vm.permit("selectors")?;
            io(vm, |vm| Ok(os::adopt(vm, epoll::create(epoll::CreateFlags::CLOEXEC)?, true)))
        })
        .add("ctl", |vm: &mut Vm, set: i32, operation: i32, number: i32, events: i32| {
            let changed = os::descriptor(vm, set).and_then(|set| {
                let (file, data) = (os::descriptor(vm, number)?, epoll::EventData::new_u64(number as u64));
                let events = epoll::EventFlags::from_bits_retain(events as u32);
                match operation {
                    libc::EPOLL_CTL_ADD => epoll::add(set, file, data, events),
                    libc::EPOLL_CTL_MOD => epoll::modify(set, file, data, events),
                    _ => epoll::delete(set, file),
                }
            });
            changed.map_or_else(|errno| errno.raw_os_error(), |()| 0)
        })
        .add("wait", |vm: &mut Vm, set: i32, address: i64, room: i32, milliseconds: i32| {
            io(vm, |vm| {
                let events = wait(vm, &*os::descriptor(vm, set)?, room as usize, milliseconds)?;
                let words =
                    events.iter().flat_map(|&epoll::Event { flags, data, .. }| [flags.bits(), data.u64() as u32]);
                let bytes: Vec<_> = words.flat_map(u32::to_ne_bytes).collect();
                Buffer::at(address, bytes.len() as i32).get_mut(vm)?.copy_from_slice(&bytes);
                Ok(events.len() as i32)
            })
        });
    registry
        .class("sun/nio/ch/EventFD")
        .add("eventfd0", |vm: &mut Vm| {
            vm.permit("selectors")?;
            io(vm, |vm| Ok(os::adopt(vm, eventfd(0, EventfdFlags::CLOEXEC)?, true)))
        })
        .add("set0", |vm: &mut Vm, number: i32| {
            io(vm, |vm| Ok(rustix::io::write(os::descriptor(vm, number)?, &1u64.to_ne_bytes())? as i32))
        });
    registry
        .class("sun/nio/fs/LinuxWatchService")
        .add("eventSize", |_: &mut Vm| size_of::<libc::inotify_event>() as i32)
        .add("eventOffsets", |vm: &mut Vm| vm.primitive_array(&[0, 4, 8, 12, 16]))
        .add("inotifyInit", |vm: &mut Vm| {
            vm.permit("watch services")?;
            unix(vm, |vm| Ok(os::adopt(vm, inotify::init(inotify::CreateFlags::CLOEXEC)?, true)))
        })
        .add("inotifyAddWatch", |vm: &mut Vm, number: i32, address: i64, mask: i32| {
            let mask = inotify::WatchFlags::from_bits_retain(mask as u32);
            unix(vm, |vm| Ok(inotify::add_watch(os::descriptor(vm, number)?, path(vm, address, Use::Read)?, mask)?))
        })
        .add("inotifyRmWatch", |vm: &mut Vm, number: i32, watch: i32| {
            unix(vm, |vm| Ok(inotify::remove_watch(os::descriptor(vm, number)?, watch)?))
        })
        .add("configureBlocking", |vm: &mut Vm, number: i32, is_blocking: bool| {
            unix(vm, |vm| Ok(os::descriptor(vm, number)?)).map(|file| file.is_blocking.set(is_blocking))
        })
        .add("socketpair", |vm: &mut Vm, numbers: Reference| {
            vm.permit("watch services")?;
            let ends =
                unix(vm, |_| Ok(socketpair(AddressFamily::UNIX, SocketType::STREAM, SocketFlags::CLOEXEC, None)?))?;
            for (end, index) in <[_; 2]>::from(ends).into_iter().zip(0..) {
                let number = os::adopt(vm, end, true);
                vm.set_component(numbers, index, number);
            }
            Ok(())
        })
        .add("poll", |vm: &mut Vm, first: i32, second: i32| {
            unix(vm, |vm| {
                let set = Descriptor::private(epoll::create(epoll::CreateFlags::CLOEXEC)?);
                for number in [first, second] {
                    epoll::add(&set, os::descriptor(vm, number)?, epoll::EventData::new_u64(0), epoll::EventFlags::IN)?;
                }
                Ok(wait(vm, &set, 2, -1)?.len() as i32)
            })
        });
}

fn wait(vm: &mut Vm, set: &Descriptor, room: usize, milliseconds: i32) -> Attempt<Vec<epoll::Event>> {
    loop {
        os::await_events(vm, set, libc::POLLIN, milliseconds.into())?;
        let mut events = Vec::with_capacity(room.min(1 << 10));
        epoll::wait(set, rustix::buffer::spare_capacity(&mut events), Some(&Timespec::default()))?;
        // Another thread may have taken the events that woke this one.
        if milliseconds >= 0 || !events.is_empty() {
            return Ok(events);
        }
    }
}
