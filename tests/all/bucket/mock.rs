//! A small S3 server on loopback, with a fault of the test's choosing.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    IgnoresTheCondition,
    ChecksWithoutALock,
    /// It denies every request, and quotes it in its answer.
    QuotesRequests,
}

pub struct Mock {
    pub endpoint: String,
    state: Arc<State>,
}

#[derive(Default)]
struct State {
    objects: Mutex<BTreeMap<String, Vec<u8>>>,
    requests: AtomicUsize,
}

impl Mock {
    pub fn start(fault: Fault) -> Mock {
        let (listener, state) =
            (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<State>::default());
        let (endpoint, shared) =
            (format!("http://{}", listener.local_addr().unwrap()), state.clone());
        thread::spawn(move || {
            for socket in listener.incoming() {
                let state = shared.clone();
                thread::spawn(move || state.answer(socket.unwrap(), fault));
            }
        });
        Mock { endpoint, state }
    }

    pub fn requests(&self) -> usize {
        self.state.requests.load(Ordering::SeqCst)
    }

    pub fn names(&self) -> Vec<String> {
        self.state.objects.lock().unwrap().keys().cloned().collect()
    }
}

impl State {
    fn answer(&self, mut socket: TcpStream, fault: Fault) {
        self.requests.fetch_add(1, Ordering::SeqCst);
        let mut input = BufReader::new(&socket);
        let lines = input.by_ref().lines().map(Result::unwrap);
        let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
        let length = head.iter().find_map(|line| line.strip_prefix("content-length: "));
        let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
        input.read_exact(&mut body).unwrap();
        let (status, body) = match fault {
            Fault::QuotesRequests => {
                let quoted = format!("<Error><Code>SignatureDoesNotMatch</Code>{head:?}</Error>");
                (403, quoted.into_bytes())
            }
            _ => self.obey(&head, body, fault),
        };
        let head = format!(
            "HTTP/1.1 {status} -\r\nconnection: close\r\netag: \"1\"\r\ncontent-length: {}\r\n\
             last-modified: Thu, 01 Jan 2026 00:00:00 GMT\r\n\r\n",
            body.len()
        );
        socket.write_all(&[head.as_bytes(), &body].concat()).unwrap();
    }

    fn obey(&self, head: &[String], body: Vec<u8>, fault: Fault) -> (u16, Vec<u8>) {
        let (method, target) = head[0].trim_end_matches(" HTTP/1.1").split_once(' ').unwrap();
        let name = target.trim_start_matches("/holdfast/").to_owned();
        let objects = || self.objects.lock().unwrap();
        match (method, target.split_once("prefix=")) {
            ("GET", Some((_, query))) => {
                let prefix = query.split('&').next().unwrap().replace("%2F", "/");
                let listed = |name: &String| {
                    let date = "<LastModified>2026-01-01T00:00:00Z</LastModified>";
                    format!("<Contents><Key>{name}</Key><Size>1</Size>{date}</Contents>")
                };
                let all: String =
                    objects().keys().filter(|it| it.starts_with(&prefix)).map(listed).collect();
                (200, format!("<ListBucketResult>{all}</ListBucketResult>").into_bytes())
            }
            ("GET", None) => {
                objects().get(&name).map_or((404, vec![]), |found| (200, found.clone()))
            }
            // With no checksum, a real store may keep what it got of an upload that was cut short.
            ("PUT", _) if !head.iter().any(|line| line.starts_with("content-md5: ")) => {
                (400, vec![])
            }
            ("PUT", _) => {
                if fault == Fault::ChecksWithoutALock && objects().contains_key(&name) {
                    return (412, vec![]);
                }
                thread::sleep(Duration::from_millis(500));
                objects().insert(name, body);
                (200, vec![])
            }
            _ => (501, vec![]),
        }
    }
}
