//! What a simulation wants drawn this frame, in world units and painting order.

use glam::{DVec2, Vec2, dvec2};

use super::specks::Specks;
use super::{Colour, View};
use crate::base::geometry::{Rect, edges};
use crate::gpu::wgsl::render::forms;
use crate::gpu::{Gpu, Sheet, shared_struct};

shared_struct! {
    /// One instance. `shaders/render/forms.wgsl` says what `a`, `b` and `c` mean for each form.
    pub struct Quad {
        a: Vec2,
        b: Vec2,
        c: Vec2,
        colour: Colour,
        form: u32,
    }
}

#[repr(u32)]
enum Form {
    Rect = forms::RECT,
    Triangle = forms::TRIANGLE,
    Capsule = forms::CAPSULE,
}

impl Quad {
    fn new(form: Form, [a, b, c]: [DVec2; 3], colour: Colour) -> Self {
        Self { a: a.as_vec2(), b: b.as_vec2(), c: c.as_vec2(), colour, form: form as u32 }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Finish {
    Crisp,
    Smooth,
    /// Crisp, and see-through where its alpha says so.
    Overlay,
}

/// Grid cells coloured into a texture, and the quad that shows them.
pub(super) struct GridImage {
    pub quad: Quad,
    pub texture: wgpu::TextureView,
    pub finish: Finish,
    /// Light that goes over it, as brightly as the quad's alpha says.
    pub halo: Option<wgpu::TextureView>,
}

impl GridImage {
    pub fn new(rect: Rect, sheet: &Sheet, finish: Finish) -> Self {
        let quad = Quad::new(Form::Rect, [rect.min, rect.max, DVec2::ZERO], Colour::WHITE);
        Self { quad, texture: sheet.view.clone(), finish, halo: None }
    }

    pub fn add_halo(&mut self, halo: &Sheet, brightness: f64) {
        self.quad.colour = Colour::WHITE.with_alpha(brightness);
        self.halo = Some(halo.view.clone());
    }
}

/// Text centred on a world position. Only the window shows it.
pub struct Label {
    pub position: DVec2,
    pub text: String,
    pub colour: Colour,
    pub points: f32,
}

pub struct Canvas {
    pub view: View,
    /// How far the clock is from the previous step (0) to the latest (1), for smooth motion.
    pub blend: f64,
    pub labels: Vec<Label>,
    /// Images are drawn first, then quads that shaders wrote, then the rest, and then the specks.
    pub(super) images: Vec<GridImage>,
    pub(super) device_quads: Vec<wgpu::Buffer>,
    pub(super) quads: Vec<Quad>,
    pub(super) specks: Option<Specks>,
}

impl Canvas {
    pub fn new(view: View) -> Self {
        Self {
            view,
            blend: 1.0,
            labels: Vec::new(),
            images: Vec::new(),
            device_quads: Vec::new(),
            quads: Vec::new(),
            specks: None,
        }
    }

    /// Adds `count` quads, and gives the zeroed buffer in which a shader is to write them.
    pub fn device_quads(&mut self, gpu: &Gpu, count: u32) -> wgpu::Buffer {
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::VERTEX;
        let buffer = gpu.buffer("quads", u64::from(count) * size_of::<Quad>() as u64, usage);
        self.device_quads.push(buffer.clone());
        buffer
    }

    pub fn rect(&mut self, rect: Rect, colour: Colour) {
        self.quads.push(Quad::new(Form::Rect, [rect.min, rect.max, DVec2::ZERO], colour));
    }

    pub fn convex_polygon(&mut self, corners: &[DVec2], colour: Colour) {
        for pair in corners.windows(2).skip(1) {
            self.quads.push(Quad::new(Form::Triangle, [corners[0], pair[0], pair[1]], colour));
        }
    }

    pub fn disc(&mut self, centre: DVec2, radius: f64, colour: Colour) {
        self.line(centre, centre, 2.0 * radius, colour);
    }

    /// A ring whose outer edge is at `radius`.
    pub fn ring(&mut self, centre: DVec2, radius: f64, width: f64, colour: Colour) {
        self.capsule_outline(centre, centre, radius, width, colour);
    }

    /// The outline of a disc swept along a line.
    pub fn capsule_outline(&mut self, from: DVec2, to: DVec2, radius: f64, width: f64, colour: Colour) {
        self.quads.push(Quad::new(Form::Capsule, [from, to, dvec2(radius, radius - width)], colour));
    }

    pub fn line(&mut self, from: DVec2, to: DVec2, width: f64, colour: Colour) {
        self.quads.push(Quad::new(Form::Capsule, [from, to, dvec2(width / 2.0, 0.0)], colour));
    }

    pub fn outline(&mut self, corners: &[DVec2], width: f64, colour: Colour) {
        for (from, to) in edges(corners) {
            self.line(from, to, width, colour);
        }
    }

    pub fn polyline(&mut self, points: &[DVec2], width: f64, colour: Colour) {
        for pair in points.windows(2) {
            self.line(pair[0], pair[1], width, colour);
        }
    }

    pub fn arrow(&mut self, from: DVec2, to: DVec2, width: f64, colour: Colour) {
        let back = (from - to).clamp_length_max(12.0 * width) * 0.35;
        self.line(from, to, width, colour);
        self.line(to, to + back + 0.6 * back.perp(), width, colour);
        self.line(to, to + back - 0.6 * back.perp(), width, colour);
    }

    pub fn label(&mut self, position: DVec2, text: impl Into<String>, points: f32, colour: Colour) {
        self.labels.push(Label { position, text: text.into(), colour, points });
    }
}
