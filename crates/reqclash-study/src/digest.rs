//! What stands for content that is too long, or too private, to keep.

use sha2::{Digest, Sha256};

/// In hexadecimal.
pub(crate) fn sha256(content: &[u8]) -> String {
    hex::encode(Sha256::digest(content))
}
