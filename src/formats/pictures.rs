//! Images, in and out.

use std::fs::File;
use std::io::{BufRead, BufReader, Seek};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::UVec2;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageReader, RgbaImage, imageops};

use super::{has_extension, image_size, write_atomically};

pub const EXTENSIONS: [&str; 3] = ["png", "jpg", "jpeg"];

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
    let mut decoder = ImageReader::new(source).with_guessed_format()?.into_decoder()?;
    image_size::check(decoder.dimensions().into())?;
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(image)
}

/// `image` scaled to fit a grid, centred on a transparent background, with its bottom row first.
pub fn fitted(image: &RgbaImage, grid: UVec2) -> RgbaImage {
    let size = image_size::fitted(image.dimensions().into(), grid);
    // Blending pixels would invent colours, which for powder are other materials.
    let scaled = imageops::resize(image, size.x, size.y, imageops::FilterType::Nearest);
    let corner = (grid - size) / 2;
    let mut fitted = RgbaImage::new(grid.x, grid.y);
    imageops::replace(&mut fitted, &scaled, corner.x.into(), corner.y.into());
    imageops::flip_vertical_in_place(&mut fitted);
    fitted
}

pub fn write_png(path: &Path, image: &RgbaImage) -> Result<()> {
    write_atomically(path, |out| {
        let encoder = PngEncoder::new_with_quality(out, CompressionType::Fast, FilterType::Up);
        encoder.write_image(image, image.width(), image.height(), ExtendedColorType::Rgba8)?;
        Ok(())
    })
}
