//! `java.net.NetworkInterface`.

use std::net::IpAddr;

use super::addresses::{has_ipv6, inet_address, ip_of};
use super::net;
use crate::natives::host::c_library::{self, Binding};
use crate::natives::host::os::Errno;
use crate::natives::prelude::*;

const INTERFACE: &str = "java/net/NetworkInterface";

pub fn register(registry: &mut Registry) {
    let has_flags = |flags: i32| {
        move |vm: &mut Vm, name: Reference, _: i32| {
            let name = vm.text(name);
            bindings(vm)
                .map(|all| all.iter().any(|binding| binding.interface == name && binding.flags & flags == flags))
        }
    };
    let by_address = |vm: &mut Vm, address: Reference| {
        let (ip, _) = ip_of(vm, address);
        find(vm, |binding| binding.address == ip)
    };
    registry
        .class(INTERFACE)
        .nothing_to_do("init")
        .add("getAll", |vm: &mut Vm| {
            let mut indexes: Vec<_> = bindings(vm)?.iter().map(|binding| binding.index).collect();
            indexes.sort_by(|first, second| second.cmp(first));
            indexes.dedup();
            let all = indexes.into_iter().filter_map(|index| find(vm, |binding| binding.index == index).transpose());
            let all: Vec<_> = all.collect::<Completion<_>>()?;
            vm.reference_array(INTERFACE, &all)
        })
        .add("getByName0", |vm: &mut Vm, name: Reference| {
            let name = vm.text(name);
            find(vm, |binding| binding.interface == name)
        })
        .add("getByIndex0", |vm: &mut Vm, index: i32| find(vm, |binding| binding.index == index))
        .add("getByInetAddress0", by_address)
        .add("boundInetAddress0", move |vm: &mut Vm, address: Reference| {
            by_address(vm, address).map(|found| found.is_some())
        })
        .add("isUp0", has_flags(libc::IFF_UP | libc::IFF_RUNNING))
        .add("isLoopback0", has_flags(libc::IFF_LOOPBACK))
        .add("isP2P0", has_flags(libc::IFF_POINTOPOINT))
        .add("supportsMulticast0", has_flags(libc::IFF_MULTICAST))
        .add("getMTU0", |vm: &mut Vm, name: Reference, _: i32| {
            let text = attribute(vm, name, "mtu")?;
            net(vm, |_| Ok(text.trim().parse::<i32>().map_err(|_| Errno::NODEV)?))
        })
        .add("getMacAddr0", |vm: &mut Vm, _: Option<Reference>, name: Reference, _: i32| {
            let octets: Vec<_> = attribute(vm, name, "address")?
                .trim()
                .split(':')
                .flat_map(|octet| u8::from_str_radix(octet, 16))
                .collect();
            octets.iter().any(|&octet| octet != 0).then(|| vm.byte_array(&octets)).transpose()
        });
}

fn bindings(vm: &mut Vm) -> Completion<Vec<Binding>> {
    let with_ipv6 = has_ipv6(vm);
    net(vm, |_| {
        Ok(c_library::bindings()?.into_iter().rev().filter(|binding| with_ipv6 || binding.address.is_ipv4()).collect())
    })
}

fn attribute(vm: &mut Vm, interface: Reference, name: &str) -> Completion<String> {
    net(vm, |vm| Ok(std::fs::read_to_string(format!("/sys/class/net/{}/{name}", vm.text(interface)))?))
}

/// A new object for the interface that has such a binding.
fn find(vm: &mut Vm, is_wanted: impl Fn(&Binding) -> bool) -> Completion<Option<Reference>> {
    let all = bindings(vm)?;
    let Some(found) = all.iter().find(|binding| is_wanted(binding)) else { return Ok(None) };
    let interface = vm.construct(INTERFACE, "()V", &[])?;
    let (mut addresses, mut described) = (Vec::new(), Vec::new());
    for binding in all.iter().filter(|binding| binding.index == found.index) {
        let address = inet_address(vm, Reference::NULL, binding.address, binding.index as u32)?;
        let description = vm.construct("java/net/InterfaceAddress", "()V", &[])?;
        vm.set(description, "address", address);
        match (binding.address, binding.mask) {
            (IpAddr::V4(ip), IpAddr::V4(mask)) => {
                vm.set(description, "maskLength", mask.to_bits().count_ones() as i16);
                if binding.flags & libc::IFF_BROADCAST != 0 {
                    let broadcast = inet_address(vm, Reference::NULL, (ip | !mask).into(), 0)?;
                    vm.set(description, "broadcast", broadcast);
                }
            }
            (_, IpAddr::V6(mask)) => {
                vm.set(description, "maskLength", mask.to_bits().count_ones() as i16);
                vm.set(vm.get(address, "holder6"), "scope_ifname", interface);
            }
            _ => {}
        }
        addresses.push(address);
        described.push(description);
    }
    let name = vm.string(&found.interface)?;
    for (field, value) in [
        ("name", name),
        ("displayName", name),
        ("addrs", vm.reference_array("java/net/InetAddress", &addresses)?),
        ("bindings", vm.reference_array("java/net/InterfaceAddress", &described)?),
        ("childs", vm.reference_array(INTERFACE, &[])?),
    ] {
        vm.set(interface, field, value);
    }
    vm.set(interface, "index", found.index);
    Ok(Some(interface))
}
