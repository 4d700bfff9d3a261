//! What every route can reach.

use std::net::{IpAddr, Ipv6Addr};
use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::request::Parts;

use super::access::Access;
use super::connections::Peer;
use super::problems::Problems;
use super::queue::{Client, Queue};
use crate::engine::Engine;

pub struct Server {
    pub engine: Arc<Engine>,
    pub queue: Queue,
    pub access: Access,
    pub problems: Arc<Problems>,
}

impl FromRequestParts<Arc<Server>> for Client {
    type Rejection = StatusCode;

    async fn from_request_parts(
        request: &mut Parts,
        server: &Arc<Server>,
    ) -> Result<Self, StatusCode> {
        let peer: &Arc<Peer> = request
            .extensions
            .get()
            .ok_or(StatusCode::INTERNAL_SERVER_ERROR)?;
        // One machine has all the addresses of a /64 network.
        let address = match peer.address {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        };
        let token = server.access.token_number(request).unwrap_or(0);
        Ok(Self {
            name: format!("{address} {token}"),
            connection: peer.number,
        })
    }
}
