//! Images, in and out.

use std::fs::File;
use std::io::{BufRead, BufReader, Seek};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::metadata::Orientation;
use image::{
    DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageFormat, ImageReader, RgbImage,
    RgbaImage,
};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{has_extension, image_size, write_atomically};

pub const EXTENSIONS: [&str; 3] = ["png", "jpg", "jpeg"];
const DAMAGED: &str = "it is damaged or cut short";

pub fn is_picture(path: &Path) -> bool {
    EXTENSIONS.iter().any(|extension| has_extension(path, extension))
}

pub fn read(path: &Path) -> Result<Arc<RgbaImage>> {
    let cannot_read = || format!("cannot read the image {}", path.display());
    let file = File::open(path).with_context(cannot_read)?;
    let image = decode(BufReader::new(file)).with_context(cannot_read)?;
    Ok(Arc::new(image.into_rgba8()))
}

pub fn decode(source: impl BufRead + Seek) -> Result<DynamicImage> {
    let reader = ImageReader::new(source).with_guessed_format()?;
    if reader.format() == Some(ImageFormat::Jpeg) {
        return decode_jpeg(reader.into_inner());
    }
    let mut decoder = reader.into_decoder()?;
    image_size::check(decoder.dimensions().into())?;
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(image)
}

/// With the decoder that `image` uses, which by itself fills in grey for whatever is missing.
fn decode_jpeg(source: impl BufRead + Seek) -> Result<DynamicImage> {
    // Strict mode would also refuse the harmless flaws that cameras' files have.
    let options = DecoderOptions::default().set_strict_mode(false).jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder =
        JpegDecoder::new_with_options(source, options.set_max_width(usize::MAX).set_max_height(usize::MAX));
    // In this mode an early end is an error.
    decoder.set_incremental_mode(true);
    decoder.decode_headers().context(DAMAGED)?;
    let (width, height) = decoder.dimensions().context(DAMAGED)?;
    let size = glam::uvec2(width as u32, height as u32);
    image_size::check(size)?;
    let pixels = RgbImage::from_raw(size.x, size.y, decoder.decode().context(DAMAGED)?).context(DAMAGED)?;
    let mut image = DynamicImage::from(pixels);
    if let Some(orientation) = decoder.exif().and_then(|exif| Orientation::from_exif_chunk(exif)) {
        image.apply_orientation(orientation);
    }
    Ok(image)
}

pub fn write_png(path: &Path, image: &RgbaImage) -> Result<()> {
    write_atomically(path, |out| {
        let encoder = PngEncoder::new_with_quality(out, CompressionType::Fast, FilterType::Up);
        encoder.write_image(image, image.width(), image.height(), ExtendedColorType::Rgba8)?;
        Ok(())
    })
}
