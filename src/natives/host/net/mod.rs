//! Sockets, addresses and network interfaces.

mod addresses;
mod datagrams;
mod interfaces;
mod options;
mod streams;

use super::os::{self, Attempt, Errno, IO_EXCEPTION};
use crate::natives::prelude::*;

const NETWORK: &str = "the network";
const SOCKET_EXCEPTION: &str = "java/net/SocketException";

pub fn register(registry: &mut Registry) {
    addresses::register(registry);
    datagrams::register(registry);
    interfaces::register(registry);
    options::register(registry);
    streams::register(registry);
}

fn socket_error(vm: &mut Vm, errno: Errno) -> Abrupt {
    let class = match errno {
        Errno::PROTO => "java/net/ProtocolException",
        Errno::CONNREFUSED | Errno::TIMEDOUT | Errno::NOTCONN => "java/net/ConnectException",
        Errno::HOSTUNREACH => "java/net/NoRouteToHostException",
        Errno::ADDRINUSE | Errno::ADDRNOTAVAIL | Errno::ACCESS => "java/net/BindException",
        _ => SOCKET_EXCEPTION,
    };
    vm.throw(class, os::describe(errno))
}

/// Throws the exception for a failed read from a stream socket.
pub fn stream_error(vm: &mut Vm, errno: Errno) -> Abrupt {
    match errno {
        Errno::CONNRESET | Errno::PIPE => vm.throw("sun/net/ConnectionResetException", "Connection reset"),
        _ => vm.throw(IO_EXCEPTION, os::describe(errno)),
    }
}

pub fn datagram_error(vm: &mut Vm, errno: Errno) -> Abrupt {
    if errno == Errno::CONNREFUSED {
        vm.throw_bare("java/net/PortUnreachableException")
    } else {
        socket_error(vm, errno)
    }
}

/// Runs `calls`, and throws a `SocketException` if one fails.
fn net<T>(vm: &mut Vm, calls: impl FnOnce(&mut Vm) -> Attempt<T>) -> Completion<T> {
    vm.permit(NETWORK)?;
    os::caught(vm, calls)?.map_err(|errno| socket_error(vm, errno))
}
