//! Real object stores, through the `object_store` crate. Every call blocks.

mod address;
mod probe;
mod transport;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread;

use futures_util::{StreamExt, TryStreamExt, stream};
use object_store::path::Path;
use object_store::{ObjectStore, ObjectStoreExt, PutMode};
use tokio::runtime::{Builder, Runtime};

pub(crate) use self::address::Address;
pub(crate) use self::probe::probe;
use super::protocol::{CHECKPOINTS, Store};
use super::{Error, Result, finish};

/// The most of a store's own complaint that is shown.
const LONGEST_COMPLAINT: usize = 400;

/// The kinds of request that a store bills for.
#[derive(Clone, Copy, Debug)]
enum Request {
    Get,
    Put,
    List,
    Delete,
}

/// How many requests have been made.
#[derive(Debug, Default)]
pub(crate) struct Requests([AtomicU64; 4]);

impl Requests {
    pub fn by_kind(&self) -> [(&'static str, u64); 4] {
        let [get, put, list, delete] = self.0.each_ref().map(|count| count.load(Relaxed));
        [("get", get), ("put", put), ("list", list), ("delete", delete)]
    }
}

/// The objects at an [`Address`].
pub(crate) struct Objects {
    store: Box<dyn ObjectStore>,
    runtime: Runtime,
    pub requests: Arc<Requests>,
    /// For `file://`, the folder of checkpoints and whether it has been seen. The store would make
    /// its folders again on the disk beneath a mount that has gone.
    anchor: Option<(PathBuf, AtomicBool)>,
}

impl Objects {
    /// Reads the environment, and makes no request.
    pub fn at(address: &Address) -> Result<Objects, String> {
        let runtime = Builder::new_current_thread().enable_time().thread_name("bucket").build();
        Ok(Objects {
            store: address.connect()?,
            runtime: runtime.map_err(|error| error.to_string())?,
            requests: Arc::default(),
            anchor: address
                .folder()
                .map(|folder| (folder.join(CHECKPOINTS), AtomicBool::new(false))),
        })
    }

    fn request<T>(
        &self,
        kind: Request,
        request: impl Future<Output = object_store::Result<T>>,
    ) -> Result<T> {
        self.check_anchor()?;
        self.requests.0[kind as usize].fetch_add(1, Relaxed);
        let answer = self.runtime.handle().block_on(request);
        self.check_anchor()?;
        answer.map_err(|error| Error::Away(complaint(&error.to_string(), &address::secrets())))
    }

    fn check_anchor(&self) -> Result {
        let Some((folder, was_seen)) = &self.anchor else { return Ok(()) };
        let is_there = folder.is_dir();
        match was_seen.fetch_or(is_there, Relaxed) && !is_there {
            true => Err(Error::Away(format!("{} has gone", folder.display()))),
            false => Ok(()),
        }
    }
}

impl Store for Objects {
    async fn get(&self, name: &str) -> Result<Option<Vec<u8>>> {
        self.request(Request::Get, async {
            match self.store.get(&Path::from(name)).await {
                Err(object_store::Error::NotFound { .. }) => Ok(None),
                found => Ok(Some(Vec::from(found?.bytes().await?))),
            }
        })
    }

    async fn get_all(&self, names: &[String]) -> Result<Vec<Option<Vec<u8>>>> {
        let Some((first, rest)) = names.split_first() else { return Ok(Vec::new()) };
        thread::scope(|scope| {
            let rest = rest.iter().map(|name| scope.spawn(move || finish(self.get(name))));
            let rest =
                Vec::from_iter(rest).into_iter().map(|get| get.join().expect("it only waits"));
            [finish(self.get(first))].into_iter().chain(rest).collect()
        })
    }

    async fn create(&self, name: &str, bytes: &[u8]) -> Result<bool> {
        self.request(Request::Put, async {
            let (path, bytes) = (Path::from(name), bytes.to_vec().into());
            match self.store.put_opts(&path, bytes, PutMode::Create.into()).await {
                Err(object_store::Error::AlreadyExists { .. }) => Ok(false),
                made => made.map(|_| true),
            }
        })
    }

    async fn put(&self, name: &str, bytes: &[u8]) -> Result {
        let path = Path::from(name);
        self.request(Request::Put, self.store.put(&path, bytes.to_vec().into())).map(drop)
    }

    async fn list(&self, folder: &str, after: Option<&str>) -> Result<Vec<String>> {
        let mut names: Vec<String> = self.request(Request::List, async {
            let folder = Path::from(folder);
            let listed = match after {
                Some(after) => self.store.list_with_offset(Some(&folder), &Path::from(after)),
                None => self.store.list(Some(&folder)),
            };
            listed.map_ok(|object| object.location.to_string()).try_collect().await
        })?;
        names.sort();
        Ok(names)
    }

    async fn remove(&self, names: &[String]) -> Result {
        let paths = Vec::from_iter(names.iter().map(|name| Ok(Path::from(name.as_str()))));
        self.request(Request::Delete, async {
            let mut removals = self.store.delete_stream(stream::iter(paths).boxed());
            while let Some(removal) = removals.next().await {
                if !matches!(removal, Err(object_store::Error::NotFound { .. })) {
                    removal?;
                }
            }
            Ok(())
        })
    }
}

/// An error as one safe line. A store's XML may quote the request, session token and all, so only
/// its code is kept.
fn complaint(error: &str, secrets: &[String]) -> String {
    let (said, document) = error.split_once('<').unwrap_or((error, ""));
    let code = document.split_once("<Code>").and_then(|(_, rest)| rest.split('<').next());
    let line = format!("{said}{}", code.unwrap_or_default());
    let line = secrets.iter().fold(line, |line, secret| line.replace(secret, "..."));
    line.trim().replace(char::is_control, " ").chars().take(LONGEST_COMPLAINT).collect()
}
