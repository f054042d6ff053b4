//! rmcp drops a line of standard input that is too long, and can refuse it only if its `id` comes first. The
//! TypeScript client writes that last, and would wait for good. So such a line is followed by a short
//! request with the same `id`, which the handler refuses.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use rmcp::model::ProtocolVersion;
use serde_json::{Value, json};
use tokio::io::{AsyncRead, ReadBuf};

pub const METHOD: &str = "sandtable/overlong";
const TAIL_BYTES: usize = 256;

pub struct WithStandIns<R> {
    input: R,
    max_line_bytes: usize,
    line_bytes: usize,
    tail: Vec<u8>,
    /// Read, and not yet passed on.
    held: Vec<u8>,
}

impl<R> WithStandIns<R> {
    pub fn new(input: R, max_line_bytes: usize) -> Self {
        Self { input, max_line_bytes, line_bytes: 0, tail: Vec::new(), held: Vec::new() }
    }

    fn hold(&mut self, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.held.extend(piece);
            self.line_bytes += piece.len();
            self.tail.extend(&piece[piece.len().saturating_sub(TAIL_BYTES)..]);
            self.tail.drain(..self.tail.len().saturating_sub(TAIL_BYTES));
            if piece.ends_with(b"\n") && std::mem::take(&mut self.line_bytes) > self.max_line_bytes {
                let request = last_id(&self.tail).map(|id| stand_in(&id));
                self.held.extend(request.map(|request| format!("{request}\n")).unwrap_or_default().bytes());
            }
        }
    }
}

impl<R: AsyncRead + Unpin> AsyncRead for WithStandIns<R> {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context, out: &mut ReadBuf) -> Poll<io::Result<()>> {
        if self.held.is_empty() {
            let start = out.filled().len();
            ready!(Pin::new(&mut self.input).poll_read(context, out))?;
            self.hold(&out.filled()[start..]);
            out.set_filled(start);
        }
        let count = self.held.len().min(out.remaining());
        out.put_slice(self.held.drain(..count).as_slice());
        Poll::Ready(Ok(()))
    }
}

/// Where there is no session, a request without this `_meta` is refused before it reaches the handler.
fn stand_in(id: &Value) -> Value {
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": ProtocolVersion::V_2026_07_28,
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    json!({ "jsonrpc": "2.0", "id": id, "method": METHOD, "params": { "_meta": meta } })
}

/// Only if it belongs to the outermost object.
fn last_id(tail: &[u8]) -> Option<Value> {
    let tail = String::from_utf8_lossy(tail);
    let rest: Value = serde_json::from_str(&format!("{{{}", &tail[tail.rfind(r#""id""#)?..])).ok()?;
    rest.get("id").cloned()
}

#[cfg(test)]
mod tests {
    use tokio::io::AsyncReadExt;

    use super::*;

    #[tokio::test]
    async fn only_a_long_line_that_ends_in_its_own_id_gets_a_stand_in() {
        let padding = "x".repeat(9000);
        let lines = [
            r#"{"method":"a","id":1}"#.to_owned(),
            format!(r#"{{"id":2,"params":{{"text":"{padding}","id":3}}}}"#),
            format!(r#"{{"params":"{padding}","id":"four"}}"#),
            r#"{"method":"b","id":5}"#.to_owned(),
        ];
        let mut passed = String::new();
        WithStandIns::new(lines.join("\r\n").as_bytes(), 100).read_to_string(&mut passed).await.unwrap();
        let stand_in = &stand_in(&"four".into()).to_string();
        assert_eq!(Vec::from_iter(passed.lines()), [&lines[0], &lines[1], &lines[2], stand_in, &lines[3]]);
    }
}
