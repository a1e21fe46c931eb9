//! What the requests to other people's servers have in common.

use std::sync::Arc;

use ureq::Agent;
use ureq::config::ConfigBuilder;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;

/// For a client that trusts these `authorities`, follows no redirect, and returns any status.
pub(crate) fn settings(authorities: RootCerts) -> ConfigBuilder<AgentScope> {
    #[allow(deprecated, reason = "the other provider is a large library of C")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls =
        TlsConfig::builder().unversioned_rustls_crypto_provider(provider).root_certs(authorities);
    Agent::config_builder().tls_config(tls.build()).http_status_as_error(false).max_redirects(0)
}
