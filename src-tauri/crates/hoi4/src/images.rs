//! Textures, by what their bytes are and not by what they are called.

use std::io::Cursor;
use std::sync::Arc;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use sandtable_scene::Bitmap;
use sandtable_workspace::Content;

const MAX_SIDE: u32 = 16_384;

/// The error is the cause, as a clause.
pub(crate) fn bitmap(content: &Content) -> Result<Arc<Bitmap>, String> {
    let decoded = content.derived(|| {
        let bytes = content.bytes();
        let (width, height, rgba) =
            if bytes.starts_with(b"DDS ") { decode_dds(bytes) } else { decode_other(bytes) }
                .map_err(|error| error.to_string())?;
        Bitmap::new(width, height, rgba).map(Arc::new).ok_or_else(|| "it has no pixels".to_owned())
    });
    (*decoded).clone()
}

type Decoded = Result<(u32, u32, Vec<u8>), Box<dyn std::error::Error>>;

fn decode_dds(bytes: &[u8]) -> Decoded {
    let options = dds::header::ParseOptions::new_permissive(Some(bytes.len() as u64));
    let mut decoder = dds::Decoder::new_with_options(Cursor::new(bytes), &options)?;
    let size = decoder.main_size();
    check_size(size.width, size.height)?;
    // No format takes less than half a byte for a pixel.
    if size.pixels() / 2 > bytes.len() as u64 {
        return Err("it is cut short".into());
    }
    let mut rgba = vec![0; size.pixels() as usize * 4];
    decoder.read_surface(
        dds::ImageViewMut::new(&mut rgba, size, dds::ColorFormat::RGBA_U8).ok_or("it has no pixels")?,
    )?;
    Ok((size.width, size.height, rgba))
}

fn decode_other(bytes: &[u8]) -> Decoded {
    // TGA is the one format with no signature.
    let decoder = ImageReader::with_format(Cursor::new(bytes), ImageFormat::Tga)
        .with_guessed_format()?
        .into_decoder()?;
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    Ok((width, height, DynamicImage::from_decoder(decoder)?.into_rgba8().into_raw()))
}

fn check_size(width: u32, height: u32) -> Result<(), String> {
    if width.max(height) > MAX_SIDE {
        Err(format!("it is {width}x{height}, and a side may be at most {MAX_SIDE} px"))
    } else {
        Ok(())
    }
}
