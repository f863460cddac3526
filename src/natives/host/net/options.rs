//! The options of sockets, and membership of multicast groups.

use libc::{IPPROTO_IP, IPPROTO_IPV6, IPPROTO_TCP, SOL_SOCKET};

use super::net;
use crate::natives::host::{c_library, os};
use crate::natives::prelude::*;

/// The level and name of the option for path MTU discovery, for IPv4 and for IPv6.
const MTU_DISCOVERY_OPTIONS: [(i32, i32); 2] =
    [(IPPROTO_IP, libc::IP_MTU_DISCOVER), (IPPROTO_IPV6, libc::IPV6_MTU_DISCOVER)];

pub fn register(registry: &mut Registry) {
    registry
        .class("sun/nio/ch/Net")
        .add("getIntOption0", |vm: &mut Vm, holder: Reference, _: bool, level: i32, name: i32| {
            Ok(match ((level, name), get(vm, os::number(vm, holder), level, name)?) {
                ((SOL_SOCKET, libc::SO_LINGER), [is_on, seconds]) => {
                    if is_on != 0 {
                        seconds
                    } else {
                        -1
                    }
                }
                // Linux reports twice what was asked for.
                ((SOL_SOCKET, libc::SO_SNDBUF | libc::SO_RCVBUF), [size, _]) => size / 2,
                (_, [value, _]) => value,
            })
        })
        .add(
            "setIntOption0",
            |vm: &mut Vm, holder: Reference, converts: bool, level: i32, name: i32, value: i32, _: bool| {
                let words = match (level, name) {
                    (SOL_SOCKET, libc::SO_LINGER) => vec![(value >= 0).into(), value.max(0)],
                    // The JDK clears the lowest bit of the type of service.
                    (IPPROTO_IP, libc::IP_TOS) if converts => vec![value & 0xfe],
                    _ => vec![value],
                };
                set(vm, os::number(vm, holder), level, name, &words)
            },
        )
        .add("setInterface4", |vm: &mut Vm, holder: Reference, address: i32| {
            set(vm, os::number(vm, holder), IPPROTO_IP, libc::IP_MULTICAST_IF, &[address.to_be()])
        })
        .add("getInterface4", |vm: &mut Vm, holder: Reference| {
            get(vm, os::number(vm, holder), IPPROTO_IP, libc::IP_MULTICAST_IF).map(|[address]| i32::from_be(address))
        })
        .add("setInterface6", |vm: &mut Vm, holder: Reference, index: i32| {
            set(vm, os::number(vm, holder), IPPROTO_IPV6, libc::IPV6_MULTICAST_IF, &[index])
        })
        .add("getInterface6", |vm: &mut Vm, holder: Reference| {
            get(vm, os::number(vm, holder), IPPROTO_IPV6, libc::IPV6_MULTICAST_IF).map(|[index]| index)
        })
        .add("joinOrDrop4", |vm: &mut Vm, joins: bool, holder: Reference, group: i32, interface: i32, source: i32| {
            let name = match (joins, source) {
                (true, 0) => libc::IP_ADD_MEMBERSHIP,
                (false, 0) => libc::IP_DROP_MEMBERSHIP,
                (true, _) => libc::IP_ADD_SOURCE_MEMBERSHIP,
                (false, _) => libc::IP_DROP_SOURCE_MEMBERSHIP,
            };
            set(vm, os::number(vm, holder), IPPROTO_IP, name, &[group, interface, source].map(i32::to_be)).map(|()| 0)
        })
        .add(
            "blockOrUnblock4",
            |vm: &mut Vm, blocks: bool, holder: Reference, group: i32, interface: i32, source: i32| {
                let name = if blocks { libc::IP_BLOCK_SOURCE } else { libc::IP_UNBLOCK_SOURCE };
                set(vm, os::number(vm, holder), IPPROTO_IP, name, &[group, interface, source].map(i32::to_be))
                    .map(|()| 0)
            },
        )
        .add(
            "joinOrDrop6",
            |vm: &mut Vm, joins: bool, holder: Reference, group: Reference, index: i32, source: Option<Reference>| {
                let name = match (joins, source) {
                    (true, None) => libc::MCAST_JOIN_GROUP,
                    (false, None) => libc::MCAST_LEAVE_GROUP,
                    (true, _) => libc::MCAST_JOIN_SOURCE_GROUP,
                    (false, _) => libc::MCAST_LEAVE_SOURCE_GROUP,
                };
                group_request(vm, holder, name, index, [group].into_iter().chain(source))
            },
        )
        .add(
            "blockOrUnblock6",
            |vm: &mut Vm, blocks: bool, holder: Reference, group: Reference, index: i32, source: Reference| {
                group_request(
                    vm,
                    holder,
                    if blocks { libc::MCAST_BLOCK_SOURCE } else { libc::MCAST_UNBLOCK_SOURCE },
                    index,
                    [group, source],
                )
            },
        );

    let mut class = registry
        .class("jdk/net/LinuxSocketOptions")
        .add("keepAliveOptionsSupported0|quickAckSupported0|incomingNapiIdSupported0", |_: &mut Vm| true)
        .add("getIncomingNapiId0", |vm: &mut Vm, number: i32| {
            get(vm, number, SOL_SOCKET, libc::SO_INCOMING_NAPI_ID).map(|[id]| id)
        })
        .add("getIpDontFragment0", |vm: &mut Vm, number: i32, is_ipv6: bool| {
            let (level, name) = MTU_DISCOVERY_OPTIONS[usize::from(is_ipv6)];
            get(vm, number, level, name).map(|[mode]| mode == libc::IP_PMTUDISC_DO)
        })
        .add("setIpDontFragment0", |vm: &mut Vm, number: i32, is_enabled: bool, is_ipv6: bool| {
            let mode = if is_enabled { libc::IP_PMTUDISC_DO } else { libc::IP_PMTUDISC_DONT };
            // An IPv6 socket also carries IPv4 traffic.
            MTU_DISCOVERY_OPTIONS[..=usize::from(is_ipv6)]
                .iter()
                .try_for_each(|&(level, name)| set(vm, number, level, name, &[mode]))
        })
        .add("getSoPeerCred0", |vm: &mut Vm, number: i32| {
            match get(vm, number, SOL_SOCKET, libc::SO_PEERCRED)? {
                // The socket has no peer.
                [_, -1, _] => Err(vm.throw(super::SOCKET_EXCEPTION, "get SO_PEERCRED failed")),
                [_, user, group] => Ok(i64::from(user) << 32 | i64::from(group as u32)),
            }
        });
    for (getter, setter, name) in [
        (
            "getTcpkeepAliveProbes0|getTcpKeepAliveProbes0",
            "setTcpkeepAliveProbes0|setTcpKeepAliveProbes0",
            libc::TCP_KEEPCNT,
        ),
        ("getTcpKeepAliveTime0", "setTcpKeepAliveTime0", libc::TCP_KEEPIDLE),
        ("getTcpKeepAliveIntvl0", "setTcpKeepAliveIntvl0", libc::TCP_KEEPINTVL),
        ("getQuickAck0", "setQuickAck0", libc::TCP_QUICKACK),
    ] {
        class = class
            .add(getter, move |vm: &mut Vm, number: i32| get(vm, number, IPPROTO_TCP, name).map(|[value]| value))
            .add(setter, move |vm: &mut Vm, number: i32, value: i32| set(vm, number, IPPROTO_TCP, name, &[value]));
    }
}

fn get<const N: usize>(vm: &mut Vm, number: i32, level: i32, name: i32) -> Completion<[i32; N]> {
    net(vm, |vm| Ok(c_library::socket_option(os::descriptor(vm, number)?, level, name)?))
}

fn set(vm: &mut Vm, number: i32, level: i32, name: i32, words: &[i32]) -> Completion {
    set_bytes(vm, number, level, name, &words.iter().flat_map(|word| word.to_ne_bytes()).collect::<Vec<_>>())
}

fn set_bytes(vm: &mut Vm, number: i32, level: i32, name: i32, value: &[u8]) -> Completion {
    net(vm, |vm| Ok(c_library::set_socket_option(os::descriptor(vm, number)?, level, name, value)?))
}

/// Sets a `group_req` or a `group_source_req`: the index of an interface, and then a `sockaddr_storage` for each address.
fn group_request(
    vm: &mut Vm,
    holder: Reference,
    name: i32,
    index: i32,
    addresses: impl IntoIterator<Item = Reference>,
) -> Completion<i32> {
    let mut request = [index.to_ne_bytes(), [0; 4]].concat();
    for address in addresses {
        let end = request.len() + size_of::<libc::sockaddr_storage>();
        request.extend([&(libc::AF_INET6 as u16).to_ne_bytes()[..], &[0; 6], vm.array_bytes(address)].concat());
        request.resize(end, 0);
    }
    set_bytes(vm, os::number(vm, holder), IPPROTO_IPV6, name, &request).map(|()| 0)
}
