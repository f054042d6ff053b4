use crate::Span;

/// Replaces a range of bytes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub bytes: Vec<u8>,
}

impl Edit {
    pub fn replace(span: Span, bytes: impl Into<Vec<u8>>) -> Self {
        Self { span, bytes: bytes.into() }
    }

    pub fn insert(offset: usize, bytes: impl Into<Vec<u8>>) -> Self {
        Self::replace(Span::empty_at(offset), bytes)
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("two edits change the same text, at byte {0}")]
pub struct Overlap(pub u32);

/// Insertions at one place keep their order. Removals may overlap, since neighbours can both claim the
/// blank between them.
pub fn apply(source: &[u8], mut edits: Vec<Edit>) -> Result<Vec<u8>, Overlap> {
    edits.sort_by_key(|edit| edit.span);
    let mut result =
        Vec::with_capacity(source.len() + edits.iter().map(|edit| edit.bytes.len()).sum::<usize>());
    let (mut copied, mut after_removal) = (0, false);
    for Edit { span, bytes } in edits {
        let range = span.range();
        match source.get(copied..range.start) {
            Some(kept) => result.extend_from_slice(kept),
            None if after_removal && (bytes.is_empty() || span.is_empty()) => {}
            None => return Err(Overlap(span.start)),
        }
        result.extend_from_slice(&bytes);
        if range.end > copied {
            (copied, after_removal) = (range.end, bytes.is_empty());
        }
    }
    result.extend_from_slice(source.get(copied..).ok_or(Overlap(copied as u32))?);
    Ok(result)
}
