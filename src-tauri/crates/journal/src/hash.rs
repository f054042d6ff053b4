use std::io::{self, BufRead, BufReader, Read};

use sha2::{Digest, Sha256};

/// A SHA-256.
pub type Hash = [u8; 32];

pub(crate) fn sha256(bytes: impl AsRef<[u8]>) -> Hash {
    Sha256::digest(bytes).into()
}

pub(crate) fn sha256_of_stream(stream: impl Read) -> io::Result<Hash> {
    let (mut reader, mut digest) = (BufReader::with_capacity(1 << 16, stream), Sha256::new());
    while let chunk @ [_, ..] = reader.fill_buf()? {
        digest.update(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
    Ok(digest.finalize().into())
}

pub(crate) mod as_hex {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    use super::Hash;

    pub fn serialize<S: Serializer>(hash: &Hash, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&hex::encode(hash))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Hash, D::Error> {
        hex::FromHex::from_hex(String::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}
