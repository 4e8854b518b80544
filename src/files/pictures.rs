//! Images, in and out.

use std::fs::File;
use std::io::{BufRead, BufReader, Seek};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::{UVec2, uvec2};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, ImageDecoder, ImageEncoder, ImageReader, RgbaImage, imageops};

use super::npy::MAX_SIDE;
use super::{has_extension, write_atomically};

pub const EXTENSIONS: [&str; 3] = ["png", "jpg", "jpeg"];

pub fn is_picture(path: &Path) -> bool {
    EXTENSIONS.iter().any(|extension| has_extension(path, extension))
}

pub fn read(path: &Path) -> Result<Arc<RgbaImage>> {
    let picture = File::open(path).map_err(Into::into).and_then(|file| decode(BufReader::new(file)));
    Ok(Arc::new(picture.with_context(|| format!("cannot read the image {}", path.display()))?.into_rgba8()))
}

pub fn decode(source: impl BufRead + Seek) -> Result<DynamicImage> {
    let mut decoder = ImageReader::new(source).with_guessed_format()?.into_decoder()?;
    let (width, height) = decoder.dimensions();
    anyhow::ensure!(
        width.max(height) <= MAX_SIDE && u64::from(width) * u64::from(height) <= 8192 * 8192,
        "it is {width}×{height}, and the limit is {MAX_SIDE} a side and 8192×8192 in all"
    );
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

/// `picture` as large as fits a grid, centred on a clear ground, with its bottom row first.
pub fn fitted(picture: &RgbaImage, grid: UVec2) -> RgbaImage {
    let own = uvec2(picture.width(), picture.height()).as_dvec2();
    let size = (own * (grid.as_dvec2() / own).min_element()).round().as_uvec2().max(UVec2::ONE);
    // Blending pixels would invent colours, which for powder are other materials.
    let scaled = imageops::resize(picture, size.x, size.y, imageops::FilterType::Nearest);
    let (mut fitted, corner) = (RgbaImage::new(grid.x, grid.y), (grid - size) / 2);
    imageops::replace(&mut fitted, &scaled, corner.x.into(), corner.y.into());
    imageops::flip_vertical_in_place(&mut fitted);
    fitted
}

pub fn write_png(path: &Path, picture: &RgbaImage) -> Result<()> {
    write_atomically(path, |out| {
        let encoder = PngEncoder::new_with_quality(out, CompressionType::Fast, FilterType::Up);
        Ok(encoder.write_image(
            picture,
            picture.width(),
            picture.height(),
            image::ExtendedColorType::Rgba8,
        )?)
    })
}
