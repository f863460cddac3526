//! Making and connecting sockets: `sun.nio.ch.Net` and `UnixDomainSockets`.

use std::net::SocketAddr;
use std::time::Duration;

use rustix::net::addr::SocketAddrArg;
use rustix::net::{
    self as host, AddressFamily, RecvFlags, SendFlags, Shutdown, SocketAddrAny, SocketAddrUnix, SocketFlags,
    SocketType, sockopt,
};

use super::addresses::{has_ipv6, inet_address_of, socket_address};
use super::{net, socket_error};
use crate::machine::threads::Awaited;
use crate::natives::descriptors::null_device;
use crate::natives::host::c_library;
use crate::natives::host::channels::{status, throw_io_exception};
use crate::natives::host::os::{self, Attempt, Errno};
use crate::natives::prelude::*;

pub fn register(registry: &mut Registry) {
    let mut class = registry.class("sun/nio/ch/Net").nothing_to_do("initIDs").add("isIPv6Available0", has_ipv6);
    // How Linux behaves, and its numbers for events.
    for (names, value) in [
        (
            "isReusePortAvailable0|shouldSetBothIPv4AndIPv6Options0|canIPv6SocketJoinIPv4Group0|canUseIPv6OptionsWithIPv4LocalAddress0",
            1,
        ),
        ("shouldShutdownWriteBeforeClose0|canJoin6WithIPv4Group0", 0),
        ("isExclusiveBindAvailable", -1),
        ("pollinValue", libc::POLLIN),
        ("polloutValue|pollconnValue", libc::POLLOUT),
        ("pollerrValue", libc::POLLERR),
        ("pollhupValue", libc::POLLHUP),
        ("pollnvalValue", libc::POLLNVAL),
    ] {
        class = class.add(names, move |_: &mut Vm| i32::from(value));
    }
    class
        .add("socket0", open)
        .add("bind0", |vm: &mut Vm, holder: Reference, for_ipv6: bool, _: bool, address: Reference, port: i32| {
            net(vm, |vm| Ok(host::bind(os::held_by(vm, holder)?, &socket_address(vm, for_ipv6, address, port))?))
        })
        .add("listen", |vm: &mut Vm, holder: Reference, backlog: i32| {
            net(vm, |vm| Ok(host::listen(os::held_by(vm, holder)?, backlog)?))
        })
        .add("connect0", |vm: &mut Vm, for_ipv6: bool, holder: Reference, address: Reference, port: i32| {
            let address = socket_address(vm, for_ipv6, address, port);
            connect(vm, holder, &address)
        })
        .add("accept", |vm: &mut Vm, listener: Reference, holder: Reference, peers: Reference| {
            accept(vm, listener, holder, peers, |vm, peer| {
                let peer = SocketAddr::try_from(peer)?;
                let arguments = [inet_address_of(vm, Reference::NULL, peer)?.into(), i32::from(peer.port()).into()];
                Ok(vm.construct("java/net/InetSocketAddress", "(Ljava/net/InetAddress;I)V", &arguments)?)
            })
        })
        .add("shutdown", |vm: &mut Vm, holder: Reference, how: i32| {
            let how = [Shutdown::Read, Shutdown::Write].get(how as usize).copied().unwrap_or(Shutdown::Both);
            net(vm, |vm| match host::shutdown(os::held_by(vm, holder)?, how) {
                Err(Errno::NOTCONN) => Ok(()),
                result => Ok(result?),
            })
        })
        .add("localPort", |vm: &mut Vm, holder: Reference| end(vm, holder, true).map(|end| i32::from(end.port())))
        .add("remotePort", |vm: &mut Vm, holder: Reference| end(vm, holder, false).map(|end| i32::from(end.port())))
        .add("localInetAddress", |vm: &mut Vm, holder: Reference| {
            end(vm, holder, true).and_then(|end| inet_address_of(vm, Reference::NULL, end))
        })
        .add("remoteInetAddress", |vm: &mut Vm, holder: Reference| {
            end(vm, holder, false).and_then(|end| inet_address_of(vm, Reference::NULL, end))
        })
        .add("poll", |vm: &mut Vm, holder: Reference, events: i32, milliseconds: i64| {
            net(vm, |vm| Ok(i32::from(os::await_events(vm, &*os::held_by(vm, holder)?, events as i16, milliseconds)?)))
        })
        .add("pollConnect", |vm: &mut Vm, holder: Reference, milliseconds: i64| {
            net(vm, |vm| await_connection(vm, holder, milliseconds))
        })
        .add("available", |vm: &mut Vm, holder: Reference| {
            net(vm, |vm| Ok(rustix::io::ioctl_fionread(os::held_by(vm, holder)?)? as i32))
        })
        .add("sendOOB", |vm: &mut Vm, holder: Reference, byte: i32| {
            let send = |vm: &mut Vm| Ok(host::send(os::held_by(vm, holder)?, &[byte as u8], SendFlags::OOB)? as i64);
            status(vm, socket_error, send).map(|count| count as i32)
        })
        .add("discardOOB", |vm: &mut Vm, holder: Reference| {
            net(vm, |vm| {
                Ok(host::recv(os::held_by(vm, holder)?, &mut [0; 8], RecvFlags::OOB).is_ok_and(|(count, _)| count > 0))
            })
        });
    registry.class("sun/nio/ch/UnixAsynchronousSocketChannelImpl").add("checkConnect", |vm: &mut Vm, number: i32| {
        net(vm, |vm| Ok(sockopt::socket_error(os::descriptor(vm, number)?)??))
    });
    registry
        .class("sun/nio/ch/UnixDomainSockets")
        .add("init", |_: &mut Vm| true)
        .add("socket0", |vm: &mut Vm| {
            net(vm, |vm| {
                Ok(os::adopt(
                    vm,
                    host::socket_with(AddressFamily::UNIX, SocketType::STREAM, SocketFlags::CLOEXEC, None)?,
                    true,
                ))
            })
        })
        .add("bind0", |vm: &mut Vm, holder: Reference, path: Reference| {
            let address = parse_unix_address(vm, path)?;
            net(vm, |vm| Ok(host::bind(os::held_by(vm, holder)?, &address)?))
        })
        .add("connect0", |vm: &mut Vm, holder: Reference, path: Reference| {
            parse_unix_address(vm, path).and_then(|address| connect(vm, holder, &address))
        })
        .add("accept0", |vm: &mut Vm, listener: Reference, holder: Reference, peers: Reference| {
            accept(vm, listener, holder, peers, path_of)
        })
        .add("localAddress0", |vm: &mut Vm, holder: Reference| {
            net(vm, |vm| path_of(vm, host::getsockname(os::held_by(vm, holder)?)?))
        });
    inherited_channel(registry);
}

/// `System.inheritedChannel`, for a process whose standard input is a socket. -1 stands for anything else.
fn inherited_channel(registry: &mut Registry) {
    fn peer(vm: &mut Vm, number: i32) -> Attempt<SocketAddrAny> {
        Ok(host::getpeername(os::descriptor(vm, number)?)?.ok_or(Errno::NOTCONN)?)
    }
    fn code<T: PartialEq>(found: Result<T, Errno>, known: &[T]) -> i32 {
        known.iter().position(|each| found.as_ref() == Ok(each)).map_or(-1, |index| index as i32 + 1)
    }
    registry
        .class("sun/nio/ch/InheritedChannel")
        .nothing_to_do("initIDs")
        .add("dup", |vm: &mut Vm, number: i32| net(vm, |vm| os::duplicate_descriptor(vm, number)))
        .add("dup2", |vm: &mut Vm, from: i32, to: i32| {
            net(vm, |vm| os::replace_descriptor(vm, to, os::descriptor(vm, from)?))
        })
        // The library opens only this.
        .add("open0", |vm: &mut Vm, _null_device: Reference, _: i32| {
            net(vm, |vm| Ok(vm.natives.host.descriptors.insert(null_device()?)))
        })
        .add("close0", os::close)
        .add("soType0", |vm: &mut Vm, number: i32| {
            code(os::descriptor(vm, number).and_then(sockopt::socket_type), &[SocketType::STREAM, SocketType::DGRAM])
        })
        .add("addressFamily", |vm: &mut Vm, number: i32| {
            let family = os::descriptor(vm, number).and_then(host::getsockname).map(|address| address.address_family());
            code(family, &[AddressFamily::INET, AddressFamily::INET6, AddressFamily::UNIX])
        })
        .add("isConnected", |vm: &mut Vm, number: i32| peer(vm, number).is_ok())
        .add("peerPort0", |vm: &mut Vm, number: i32| {
            net(vm, |vm| Ok(i32::from(SocketAddr::try_from(peer(vm, number)?)?.port())))
        })
        .add("inetPeerAddress0", |vm: &mut Vm, number: i32| {
            let address = peer(vm, number).ok().and_then(|address| address.try_into().ok());
            address.map(|address| inet_address_of(vm, Reference::NULL, address)).transpose()
        })
        .add("unixPeerAddress0", |vm: &mut Vm, number: i32| {
            net(vm, |vm| peer(vm, number).and_then(|address| path_of(vm, address)))
        });
}

fn open(vm: &mut Vm, for_ipv6: bool, is_stream: bool, reuses_address: bool, _: bool) -> Completion<i32> {
    net(vm, |vm| {
        let family = if for_ipv6 && has_ipv6(vm) { AddressFamily::INET6 } else { AddressFamily::INET };
        let socket = host::socket_with(
            family,
            if is_stream { SocketType::STREAM } else { SocketType::DGRAM },
            SocketFlags::CLOEXEC,
            None,
        )?;
        if family == AddressFamily::INET6 {
            sockopt::set_ipv6_v6only(&socket, false)?;
        }
        sockopt::set_socket_reuseaddr(&socket, reuses_address)?;
        if !is_stream {
            // A socket receives only the multicast groups that it has joined. Kernels before 4.20 lack the option for IPv6.
            let _ =
                c_library::set_socket_option(&socket, libc::IPPROTO_IP, libc::IP_MULTICAST_ALL, &0i32.to_ne_bytes());
            if family == AddressFamily::INET6 {
                let _ = c_library::set_socket_option(
                    &socket,
                    libc::IPPROTO_IPV6,
                    libc::IPV6_MULTICAST_ALL,
                    &0i32.to_ne_bytes(),
                );
                sockopt::set_ipv6_multicast_hops(&socket, 1)?;
            }
        }
        Ok(os::adopt(vm, socket, true))
    })
}

/// Gives 1 or an `IOStatus`.
fn connect(vm: &mut Vm, holder: Reference, address: &impl SocketAddrArg) -> Completion<i32> {
    let connected = status(vm, socket_error, |vm| {
        vm.threads.this().is_io_cancelled = false;
        loop {
            let socket = os::held_by(vm, holder)?;
            return match host::connect(&socket, address) {
                Err(Errno::INPROGRESS) if !socket.is_blocking.get() => Err(Errno::AGAIN.into()),
                Err(Errno::INPROGRESS) if await_connection(vm, holder, -1)? => Ok(1),
                Err(Errno::INPROGRESS) => Err(Errno::INTR.into()),
                // The backlog of a Unix domain listener is full. No event reports that it has space again.
                Err(Errno::AGAIN) if socket.is_blocking.get() => {
                    vm.block(Awaited::Time(vm.threads.current), Some(Duration::from_millis(5)))?;
                    if !vm.threads.this().is_io_cancelled {
                        continue;
                    }
                    Err(Errno::INTR.into())
                }
                Err(Errno::AGAIN) => Err(socket_error(vm, Errno::AGAIN).into()),
                result => Ok(result.map(|()| 1)?),
            };
        }
    });
    connected.map(|status| status as i32)
}

fn await_connection(vm: &mut Vm, holder: Reference, milliseconds: i64) -> Attempt<bool> {
    let socket = os::held_by(vm, holder)?;
    let events = os::await_events(vm, &socket, libc::POLLOUT, milliseconds)?;
    sockopt::socket_error(&socket)??;
    if events & libc::POLLHUP != 0 { Err(Errno::NOTCONN.into()) } else { Ok(events != 0) }
}

/// Puts the new socket in `holder` and the description of its peer in `peers`. Gives 1 or an `IOStatus`.
fn accept(
    vm: &mut Vm,
    listener: Reference,
    holder: Reference,
    peers: Reference,
    describe: fn(&mut Vm, SocketAddrAny) -> Attempt<Reference>,
) -> Completion<i32> {
    let accepted = status(vm, throw_io_exception, |vm| {
        let listener = os::held_by(vm, listener)?;
        let (socket, peer) = os::when_ready(vm, &listener, libc::POLLIN, |_| {
            match host::acceptfrom_with(&listener, SocketFlags::CLOEXEC) {
                // The peer reset the connection while it was queued.
                Err(Errno::CONNABORTED) => Err(Errno::AGAIN),
                result => result,
            }
        })?;
        let peer = describe(vm, peer.ok_or(Errno::CONNABORTED)?)?;
        let number = os::adopt(vm, socket, true);
        vm.set(holder, "fd", number);
        vm.set_component(peers, 0, peer);
        Ok(1)
    });
    accepted.map(|status| status as i32)
}

fn end(vm: &mut Vm, holder: Reference, is_local: bool) -> Completion<SocketAddr> {
    net(vm, |vm| {
        let socket = os::held_by(vm, holder)?;
        Ok(if is_local { host::getsockname(socket)? } else { host::getpeername(socket)?.ok_or(Errno::NOTCONN)? }
            .try_into()?)
    })
}

fn parse_unix_address(vm: &mut Vm, path: Reference) -> Completion<SocketAddrUnix> {
    /// The JDK's limit, two less than the size of `sun_path`.
    const MAX_PATH_LENGTH: i32 = 106;
    if vm.array_length(path) > MAX_PATH_LENGTH {
        return Err(vm.throw(super::SOCKET_EXCEPTION, "Unix domain path too long"));
    }
    net(vm, |vm| Ok(SocketAddrUnix::new(vm.array_bytes(path))?))
}

fn path_of(vm: &mut Vm, address: SocketAddrAny) -> Attempt<Reference> {
    Ok(vm.byte_array(SocketAddrUnix::try_from(address)?.path_bytes().unwrap_or_default())?)
}
