//! `InetAddress`, and looking up names.

use std::net::{IpAddr, SocketAddr, SocketAddrV6, TcpStream, ToSocketAddrs};
use std::time::Duration;

use super::{NETWORK, net};
use crate::natives::host::{c_library, os};
use crate::natives::prelude::*;

const UNKNOWN_HOST: &str = "java/net/UnknownHostException";

/// The bits of a `LookupPolicy`.
const IPV4: i32 = 1;
const IPV6: i32 = 2;
const IPV4_FIRST: i32 = 4;
const IPV6_FIRST: i32 = 8;

pub fn register(registry: &mut Registry) {
    for class in ["java/net/Inet4Address", "java/net/Inet6Address", "java/net/DatagramPacket"] {
        registry.class(class).nothing_to_do("init");
    }
    registry
        .class("java/net/InetAddress")
        .nothing_to_do("init")
        .add("isIPv4Available", |_: &mut Vm| true)
        .add("isIPv6Supported", has_ipv6);
    // A desktop's settings for proxies are not looked at.
    registry.class("sun/net/spi/DefaultProxySelector").add("init", |_: &mut Vm| false);
    let local_port = |end: usize| {
        move |vm: &mut Vm| {
            let range =
                net(vm, |_| Ok(std::fs::read_to_string("/proc/sys/net/ipv4/ip_local_port_range").unwrap_or_default()));
            range.map(|range| range.split_whitespace().nth(end).and_then(|port| port.parse().ok()).unwrap_or(-1))
        }
    };
    registry.class("sun/net/PortConfig").add("getLower0", local_port(0)).add("getUpper0", local_port(1));
    registry.class("sun/net/dns/ResolverConfigurationImpl").add("fallbackDomain0", |vm: &mut Vm| {
        vm.permit(NETWORK)?;
        rustix::system::uname()
            .nodename()
            .to_string_lossy()
            .split_once('.')
            .map(|(_, domain)| vm.string(domain))
            .transpose()
    });
    registry.class("java/net/InetAddressImplFactory").add("isIPv6Supported", has_ipv6);
    for (class, policy) in
        [("java/net/Inet4AddressImpl", IPV4), ("java/net/Inet6AddressImpl", IPV4 | IPV6 | IPV4_FIRST)]
    {
        registry
            .class(class)
            .add("getLocalHostName", |vm: &mut Vm, _: Reference| {
                vm.permit(NETWORK)?;
                vm.string(&rustix::system::uname().nodename().to_string_lossy())
            })
            .add("lookupAllHostAddr", move |vm: &mut Vm, this: Reference, name: Reference| {
                look_up(vm, this, name, policy)
            })
            .add("lookupAllHostAddr", look_up)
            .add("getHostByAddr", |vm: &mut Vm, _: Reference, octets: Reference| {
                let address = of_octets(vm.array_bytes(octets));
                let name = net(vm, |vm| os::in_background(vm, move || c_library::host_name(address?)))?;
                name.ok_or_else(|| vm.throw_bare(UNKNOWN_HOST)).and_then(|name| vm.string(&name))
            })
            .add(
                "isReachable0",
                |vm: &mut Vm, _: Reference, octets: Reference, timeout: i32, _: Option<Reference>, _: i32| {
                    is_reachable(vm, octets, timeout)
                },
            )
            .add(
                "isReachable0",
                |vm: &mut Vm,
                 _: Reference,
                 octets: Reference,
                 _: i32,
                 timeout: i32,
                 _: Option<Reference>,
                 _: i32,
                 _: i32| { is_reachable(vm, octets, timeout) },
            );
    }
}

pub fn has_ipv6(vm: &mut Vm) -> bool {
    let preference = vm.options.properties.iter().rfind(|(name, _)| name == "java.net.preferIPv4Stack");
    *vm.natives.host.has_ipv6.get_or_insert_with(|| {
        !vm.host.is_isolated()
            && !preference.is_some_and(|(_, value)| value.eq_ignore_ascii_case("true"))
            && c_library::bindings().is_ok_and(|all| all.iter().any(|binding| binding.address.is_ipv6()))
    })
}

fn of_octets(octets: &[u8]) -> Option<IpAddr> {
    <[u8; 4]>::try_from(octets).map(IpAddr::from).or(<[u8; 16]>::try_from(octets).map(IpAddr::from)).ok()
}

/// What an `InetAddress` holds, and its scope.
pub fn ip_of(vm: &Vm, address: Reference) -> (IpAddr, u32) {
    if !vm.is_instance_of(address, "java/net/Inet6Address") {
        return (vm.get::<i32>(vm.get(address, "holder"), "address").to_be_bytes().into(), 0);
    }
    let holder = vm.get(address, "holder6");
    let ip = of_octets(vm.array_bytes(vm.get(holder, "ipaddress"))).expect("an Inet6Address has 16 bytes");
    (ip, vm.get::<i32>(holder, "scope_id") as u32)
}

/// The address in the form that a socket of the one family or the other takes.
pub fn socket_address(vm: &mut Vm, for_ipv6: bool, address: Reference, port: i32) -> SocketAddr {
    match ip_of(vm, address) {
        (IpAddr::V6(ip), scope) => SocketAddrV6::new(ip, port as u16, 0, scope).into(),
        (IpAddr::V4(ip), _) if for_ipv6 && has_ipv6(vm) => SocketAddr::new(
            if ip.is_unspecified() { [0u8; 16].into() } else { ip.to_ipv6_mapped().into() },
            port as u16,
        ),
        (ip, _) => SocketAddr::new(ip, port as u16),
    }
}

/// A new `InetAddress`. `name` may be null.
pub fn inet_address(vm: &mut Vm, name: Reference, ip: IpAddr, scope: u32) -> Completion<Reference> {
    match ip.to_canonical() {
        IpAddr::V4(ip) => vm.construct(
            "java/net/Inet4Address",
            "(Ljava/lang/String;I)V",
            &[name.into(), (ip.to_bits() as i32).into()],
        ),
        IpAddr::V6(ip) => {
            let arguments =
                [name.into(), vm.byte_array(&ip.octets())?.into(), (if scope == 0 { -1 } else { scope as i32 }).into()];
            vm.construct("java/net/Inet6Address", "(Ljava/lang/String;[BI)V", &arguments)
        }
    }
}

pub fn inet_address_of(vm: &mut Vm, name: Reference, address: SocketAddr) -> Completion<Reference> {
    inet_address(vm, name, address.ip(), if let SocketAddr::V6(address) = address { address.scope_id() } else { 0 })
}

fn look_up(vm: &mut Vm, _: Reference, name: Reference, policy: i32) -> Completion<Reference> {
    let host = vm.text(name);
    let query = (host.clone(), 0);
    let found = net(vm, |vm| os::in_background(vm, move || query.to_socket_addrs()))?.map_err(|error| {
        let error = error.to_string();
        vm.throw(UNKNOWN_HOST, format!("{host}: {}", error.rsplit(": ").next().unwrap_or_default()))
    })?;
    let mut addresses = Vec::new();
    for address in found.filter(|address| policy & if address.is_ipv4() { IPV4 } else { IPV6 } != 0) {
        addresses.extend((!addresses.contains(&address)).then_some(address));
    }
    if addresses.is_empty() {
        return Err(vm.throw(UNKNOWN_HOST, format!("{host}: No address associated with hostname")));
    }
    addresses.sort_by_key(|address| policy & if address.is_ipv4() { IPV4_FIRST } else { IPV6_FIRST } == 0);
    let addresses: Vec<_> =
        addresses.into_iter().map(|address| inet_address_of(vm, name, address)).collect::<Completion<_>>()?;
    vm.reference_array("java/net/InetAddress", &addresses)
}

/// A host that answers or refuses a connection to the echo port is there.
fn is_reachable(vm: &mut Vm, octets: Reference, milliseconds: i32) -> Completion<bool> {
    let Some(ip) = of_octets(vm.array_bytes(octets)) else { return Ok(false) };
    let connect =
        move || TcpStream::connect_timeout(&SocketAddr::new(ip, 7), Duration::from_millis(milliseconds.max(1) as u64));
    let answer = net(vm, |vm| os::in_background(vm, connect))?;
    Ok(answer.err().is_none_or(|error| error.kind() == std::io::ErrorKind::ConnectionRefused))
}
