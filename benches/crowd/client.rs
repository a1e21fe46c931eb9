//! As little of an HTTP client as will do, since it shares the machine with the shard.

use std::io::{self, Read};
use std::net::SocketAddr;

use flate2::read::GzDecoder;
use serde_json::Value;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

/// A connection, which is opened when it is first needed, and again if it is lost.
pub struct Client {
    address: SocketAddr,
    socket: Option<TcpStream>,
}

pub struct Heard {
    pub status: u16,
    is_compressed: bool,
    body: Vec<u8>,
}

/// A request, which is a POST if it has a body. It takes compression, as a browser does.
pub fn request(token: &str, path: &str, body: &str) -> String {
    let (method, path) =
        (if body.is_empty() { "GET" } else { "POST" }, path.trim_start_matches('/'));
    let encode = |byte: u8| match byte.is_ascii_graphic() {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    let (path, length) = (path.bytes().map(encode).collect::<String>(), body.len());
    format!(
        "{method} /v1/{path} HTTP/1.1\r\nHost: shard\r\nAuthorization: Bearer {token}\r\n\
         Accept-Encoding: gzip\r\nContent-Length: {length}\r\n\r\n{body}"
    )
}

/// A connection on which `request` has been sent.
pub async fn connect(address: SocketAddr, request: &str) -> io::Result<TcpStream> {
    let mut socket = TcpStream::connect(address).await?;
    socket.set_nodelay(true)?;
    socket.write_all(request.as_bytes()).await?;
    Ok(socket)
}

impl Client {
    pub fn new(address: SocketAddr) -> Client {
        Client { address, socket: None }
    }

    /// The response, with status 0 if there was none. Of a stream it reads only the head.
    pub async fn ask(&mut self, request: &str) -> Heard {
        let nothing = |_| Heard { status: 0, is_compressed: false, body: Vec::new() };
        self.exchange(request).await.unwrap_or_else(nothing)
    }

    async fn exchange(&mut self, request: &str) -> io::Result<Heard> {
        // One that the shard has closed for being idle has the end of its input ready.
        let mut socket = match self.socket.take().filter(|it| it.try_read(&mut [0]).is_err()) {
            Some(socket) => socket,
            None => connect(self.address, "").await?,
        };
        socket.write_all(request.as_bytes()).await?;
        let mut bytes = Vec::with_capacity(4096);
        let end = loop {
            read_more(&mut socket, &mut bytes).await?;
            if let Some(at) = bytes.windows(4).position(|four| four == b"\r\n\r\n") {
                break at + 4;
            }
        };
        let head = String::from_utf8_lossy(&bytes[..end]).into_owned();
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
        let length: Option<usize> = length.and_then(|length| length.parse().ok());
        bytes.reserve(length.unwrap_or(0));
        while bytes.len() < end + length.unwrap_or(0) {
            read_more(&mut socket, &mut bytes).await?;
        }
        self.socket = length.map(|_| socket);
        let (status, is_compressed) = (head[9..12].parse().unwrap(), head.contains(": gzip"));
        bytes.drain(..end);
        Ok(Heard { status, is_compressed, body: bytes })
    }
}

async fn read_more(socket: &mut TcpStream, bytes: &mut Vec<u8>) -> io::Result<()> {
    match socket.read_buf(bytes).await? {
        0 => Err(io::ErrorKind::UnexpectedEof.into()),
        _ => Ok(()),
    }
}

impl Heard {
    pub fn text(&self) -> String {
        let mut text = String::new();
        match self.is_compressed {
            true => GzDecoder::new(&self.body[..]).read_to_string(&mut text),
            false => Read::read_to_string(&mut &self.body[..], &mut text),
        }
        .unwrap();
        text
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text()).unwrap()
    }

    /// The first `seq` in it, found without parsing the rest.
    pub fn seq(&self) -> Option<u64> {
        let text = self.text();
        text.split_once("\"seq\":")?.1.split([',', '}']).next()?.parse().ok()
    }
}
