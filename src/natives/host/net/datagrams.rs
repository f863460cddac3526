//! `DatagramChannel`, which passes addresses in native memory.

use std::net::{IpAddr, Ipv6Addr, SocketAddr, SocketAddrV6};

use rustix::net::{self as host, RecvFlags, SendFlags};

use super::{datagram_error, net};
use crate::natives::host::channels::status;
use crate::natives::host::os::{self, Buffer, Errno};
use crate::natives::prelude::*;

/// Where the parts of an address lie. The library asks for each, so both families can share one layout.
const FAMILY: usize = 0;
const PORT: usize = 2;
const FLOW: usize = 4;
const IP: usize = 8;
const SCOPE: usize = 24;
const SIZE: usize = 28;

pub fn register(registry: &mut Registry) {
    let mut class = registry.class("sun/nio/ch/NativeSocketAddress");
    for (names, value) in [
        ("AFINET", 4),
        ("AFINET6", 6),
        ("sizeofFamily", 1),
        ("sizeofSockAddr4|sizeofSockAddr6", SIZE),
        ("offsetFamily", FAMILY),
        ("offsetSin4Port|offsetSin6Port", PORT),
        ("offsetSin4Addr|offsetSin6Addr", IP),
        ("offsetSin6ScopeId", SCOPE),
        ("offsetSin6FlowInfo", FLOW),
    ] {
        class = class.add(names, move |_: &mut Vm| value as i32);
    }
    registry
        .class("sun/nio/ch/DatagramChannelImpl")
        .add("disconnect0", |vm: &mut Vm, holder: Reference, _: bool| {
            net(vm, |vm| Ok(host::connect_unspec(os::held_by(vm, holder)?)?))
        })
        .add(
            "receive0",
            |vm: &mut Vm, holder: Reference, address: i64, length: i32, sender: i64, is_connected: bool| {
                let received = status(vm, datagram_error, |vm| {
                    let socket = os::held_by(vm, holder)?;
                    let receive = |vm: &mut Vm| loop {
                        match host::recvfrom(&socket, Buffer::at(address, length).get_mut(vm)?, RecvFlags::empty()) {
                            // The error is left over from a send while the socket was connected.
                            Err(Errno::CONNREFUSED) if !is_connected => {}
                            result => return result,
                        }
                    };
                    let (count, _, from) = os::when_ready(vm, &socket, libc::POLLIN, receive)?;
                    encode(from.ok_or(Errno::INTR)?.try_into()?, Buffer::at(sender, SIZE as i32).get_mut(vm)?);
                    Ok(count as i64)
                });
                received.map(|count| count as i32)
            },
        )
        .add("send0", |vm: &mut Vm, holder: Reference, address: i64, length: i32, target: i64, _: i32| {
            let sent = status(vm, datagram_error, |vm| {
                let (socket, target) = (os::held_by(vm, holder)?, decode(Buffer::at(target, SIZE as i32).get(vm)?));
                let send = |vm: &mut Vm| {
                    host::sendto(&socket, Buffer::at(address, length).get(vm)?, SendFlags::empty(), &target)
                };
                Ok(os::when_ready(vm, &socket, libc::POLLOUT, send)? as i64)
            });
            sent.map(|count| count as i32)
        });
}

fn encode(address: SocketAddr, bytes: &mut [u8]) {
    bytes.fill(0);
    bytes[FAMILY] = if address.is_ipv4() { 4 } else { 6 };
    bytes[PORT..][..2].copy_from_slice(&address.port().to_be_bytes());
    match address {
        SocketAddr::V4(address) => bytes[IP..][..4].copy_from_slice(&address.ip().octets()),
        SocketAddr::V6(address) => {
            bytes[IP..][..16].copy_from_slice(&address.ip().octets());
            bytes[SCOPE..].copy_from_slice(&address.scope_id().to_ne_bytes());
        }
    }
}

fn decode(bytes: &[u8]) -> SocketAddr {
    fn part<const N: usize>(bytes: &[u8], start: usize) -> [u8; N] {
        std::array::from_fn(|index| bytes[start + index])
    }
    let port = u16::from_be_bytes(part(bytes, PORT));
    match bytes[FAMILY] {
        4 => SocketAddr::new(IpAddr::from(part::<4>(bytes, IP)), port),
        _ => SocketAddrV6::new(Ipv6Addr::from(part::<16>(bytes, IP)), port, 0, u32::from_ne_bytes(part(bytes, SCOPE)))
            .into(),
    }
}
