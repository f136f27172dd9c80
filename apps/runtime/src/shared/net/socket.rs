//! Datagrams, by UDP or over a simulated network.

use std::io;
use std::net::{SocketAddr, ToSocketAddrs as _, UdpSocket};

use super::simulated::{Machine, Port};

/// The most that are read at a time, so that a flood cannot hold up a frame.
const BATCH: usize = 2048;
/// None of ours is this long, so one that is cut off here fails to decrypt.
const LONGEST: usize = 1500;

pub(super) enum Socket {
    Udp(UdpSocket),
    Simulated(Port),
}

/// IPv4 is preferred, since `localhost` and `0.0.0.0` must find each other. A simulated network asks no name server.
pub(super) fn resolve(address: &str, machine: Option<&Machine>) -> Result<SocketAddr, String> {
    let found = match machine {
        Some(_) => address.parse().map_err(io::Error::other),
        None => address
            .to_socket_addrs()
            .and_then(|all| all.min_by_key(SocketAddr::is_ipv6).ok_or(io::ErrorKind::NotFound.into())),
    };
    found.map_err(|why| format!("cannot find the address {address}: {why}"))
}

impl Socket {
    pub fn bind(address: SocketAddr, machine: Option<&Machine>) -> io::Result<Self> {
        if let Some(machine) = machine {
            return machine.bind(address.port()).map(Self::Simulated);
        }
        let socket = UdpSocket::bind(address)?;
        socket.set_nonblocking(true)?;
        Ok(Self::Udp(socket))
    }

    /// One that hears only from `host`.
    pub fn toward(host: SocketAddr, machine: Option<&Machine>) -> io::Result<Self> {
        let any =
            if host.is_ipv4() { SocketAddr::from(([0_u8; 4], 0)) } else { SocketAddr::from(([0_u16; 8], 0)) };
        let socket = Self::bind(any, machine)?;
        if let Self::Udp(socket) = &socket {
            socket.connect(host)?;
        }
        Ok(socket)
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        match self {
            Self::Udp(socket) => socket.local_addr(),
            Self::Simulated(port) => Ok(port.address),
        }
    }

    /// A packet that cannot be sent is lost like any other.
    pub fn send(&self, to: SocketAddr, packet: &[u8]) {
        match self {
            Self::Udp(socket) if socket.peer_addr().is_ok() => _ = socket.send(packet),
            Self::Udp(socket) => _ = socket.send_to(packet, to),
            Self::Simulated(port) => port.send(to, packet),
        }
    }

    /// Calls `each` for the packets that have come.
    pub fn receive(&self, mut each: impl FnMut(SocketAddr, &[u8])) {
        let mut buffer = [0; LONGEST];
        for _ in 0..BATCH {
            let received = match self {
                Self::Udp(socket) => socket.recv_from(&mut buffer),
                Self::Simulated(port) => port.receive(&mut buffer).ok_or(io::ErrorKind::WouldBlock.into()),
            };
            match received {
                Ok((length, from)) => each(from, &buffer[..length]),
                Err(why) if why.kind() == io::ErrorKind::WouldBlock => return,
                // Such an error tells of one packet, which was too long or found nobody.
                _ => {}
            }
        }
    }
}
