//! A bucket's URL, and the store that it and the environment name.

use std::fmt;
use std::path::PathBuf;

use object_store::aws::{AmazonS3Builder, AmazonS3ConfigKey as Key};
use object_store::local::LocalFileSystem;
use object_store::path::Path;
use object_store::prefix::PrefixStore;
use object_store::{ObjectStore, RetryConfig};
use url::Url;

use super::transport::Transport;

const FORMS: &str = "give s3://BUCKET/PATH or file:///PATH";

/// The variables that are put into requests as they are, and the keys that they set. Of two for
/// one key, the later counts.
const VARIABLES: [(&str, Key); 8] = [
    ("AWS_ACCESS_KEY_ID", Key::AccessKeyId),
    ("AWS_SECRET_ACCESS_KEY", Key::SecretAccessKey),
    ("AWS_SESSION_TOKEN", Key::Token),
    ("AWS_DEFAULT_REGION", Key::Region),
    ("AWS_REGION", Key::Region),
    ("AWS_ENDPOINT", Key::Endpoint),
    ("AWS_ENDPOINT_URL", Key::Endpoint),
    ("AWS_ENDPOINT_URL_S3", Key::Endpoint),
];

/// Where a bucket is. It holds no secret, and no message about a URL that is refused repeats it.
#[derive(Clone, Debug)]
pub(crate) struct Address {
    url: Url,
    prefix: Path,
    /// Whether credentials may come from the machine's role.
    uses_role: bool,
}

impl Address {
    pub fn new(text: &str, uses_role: bool) -> Result<Address, String> {
        let url =
            Url::parse(text.trim()).map_err(|_| format!("that is no bucket's URL; {FORMS}"))?;
        let host = url.host_str().unwrap_or_default();
        let is_name = |byte: u8| byte.is_ascii_alphanumeric() || b".-_".contains(&byte);
        let problem = match url.scheme() {
            _ if text.contains('@') && url.scheme() != "file" => {
                "credentials belong in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and not in its URL"
            }
            _ if url.query().or(url.fragment()).is_some() => "its URL takes no ? or #",
            "s3" if host.is_empty() || !host.bytes().all(is_name) || url.port().is_some() => {
                "s3:// is followed by its name; a server's address goes in AWS_ENDPOINT_URL"
            }
            "file" if !host.is_empty() => {
                "file:// is followed by a whole path, as in file:///mnt/a"
            }
            "s3" | "file" => "",
            _ => return Err(format!("that is no kind of bucket that holdfast knows; {FORMS}")),
        };
        if !problem.is_empty() {
            return Err(format!("the bucket cannot be used: {problem}"));
        }
        let prefix = Path::from_url_path(url.path())
            .map_err(|error| format!("the bucket's path cannot be used: {error}"))?;
        Ok(Address { url, prefix, uses_role })
    }

    /// The folder that a `file://` URL names.
    pub(super) fn folder(&self) -> Option<PathBuf> {
        self.url.to_file_path().ok().filter(|_| self.url.scheme() == "file")
    }

    pub(super) fn connect(&self) -> Result<Box<dyn ObjectStore>, String> {
        let prefix = self.prefix.clone();
        if self.folder().is_some() {
            return Ok(Box::new(PrefixStore::new(LocalFileSystem::new().with_fsync(true), prefix)));
        }
        // The protocol tries again for itself, having first found out what became of a create.
        let built = self
            .settings()?
            .with_bucket_name(self.url.host_str().unwrap_or_default())
            .with_retry(RetryConfig { max_retries: 0, ..RetryConfig::default() })
            .with_http_connector(Transport::new(variable("AWS_CA_BUNDLE").as_deref())?)
            .build();
        Ok(Box::new(PrefixStore::new(built.map_err(|error| error.to_string())?, prefix)))
    }

    fn settings(&self) -> Result<AmazonS3Builder, String> {
        let mut settings = AmazonS3Builder::new();
        for (name, _) in std::env::vars_os() {
            let name = name.to_string_lossy();
            let is_other =
                name.starts_with("AWS_") && VARIABLES.iter().all(|(own, _)| *own != name);
            if is_other
                && let (Ok(key), Some(value)) = (name.to_lowercase().parse(), variable(&name))
            {
                settings = settings.with_config(key, value);
            }
        }
        for (name, key) in VARIABLES {
            let Some(value) = variable(name) else { continue };
            check(&value, &key).map_err(|rule| format!("{name} must be {rule}"))?;
            settings = settings.with_config(key, value);
        }
        let is_set = |key: Key| settings.get_config_value(&key).is_some();
        match (is_set(Key::AccessKeyId), is_set(Key::SecretAccessKey)) {
            (true, true) => Ok(settings),
            (false, false) if self.uses_role => Ok(settings),
            (false, false) => Err("there are no credentials: set AWS_ACCESS_KEY_ID and \
                 AWS_SECRET_ACCESS_KEY, or give --machine-role to use this machine's own"
                .into()),
            (true, false) => Err("AWS_SECRET_ACCESS_KEY is not set".into()),
            (false, true) => Err("AWS_ACCESS_KEY_ID is not set".into()),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.url.as_str().trim_end_matches('/'))
    }
}

/// The values that must never be printed.
pub(super) fn secrets() -> Vec<String> {
    let names = ["AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_SSE_CUSTOMER_KEY_BASE64"];
    names.into_iter().filter_map(variable).collect()
}

/// One that is blank counts as not set.
fn variable(name: &str) -> Option<String> {
    let value = std::env::var_os(name)?.to_string_lossy().trim().to_owned();
    (!value.is_empty()).then_some(value)
}

/// The signer panics on what cannot stand in a header or a URL.
fn check(value: &str, key: &Key) -> Result<(), &'static str> {
    let is_plain = |url: Url| {
        let extras = [Some(url.username()), url.password(), url.query(), url.fragment()];
        matches!(url.scheme(), "http" | "https") && extras.into_iter().flatten().all(str::is_empty)
    };
    let is_url = || value.parse::<hyper::Uri>().is_ok() && Url::parse(value).is_ok_and(is_plain);
    match key {
        Key::Endpoint if !is_url() => Err("a URL such as https://s3.example.com, with no password"),
        Key::Region if !value.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_".contains(&b)) => {
            Err("a name such as eu-west-1")
        }
        _ if !value.bytes().all(|byte| byte.is_ascii_graphic()) => Err("one word, in ASCII"),
        _ => Ok(()),
    }
}
