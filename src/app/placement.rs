//! The size and place at which the window opens, and the scale at which its panels fit it.

use glam::{DVec2, dvec2};
use winit::dpi::{LogicalSize, PhysicalPosition};
use winit::monitor::MonitorHandle;
use winit::window::{Window, WindowAttributes};

/// In points, as are all sizes here.
const OPENING_SIZE: DVec2 = dvec2(1280.0, 800.0);
/// The least that the panels need.
const SMALLEST_SIZE: DVec2 = dvec2(720.0, 480.0);
/// Room on each side for a title bar, and for a task bar, a dock or a menu bar.
const DESKTOP_MARGIN: f64 = 100.0;
const SMALLEST_ZOOM: f64 = 0.4;

/// winit does not tell a screen's work area. A window that may not fit is maximized, so that the system fits it.
pub fn attributes(monitor: Option<MonitorHandle>) -> WindowAttributes {
    let attributes = Window::default_attributes();
    let Some(monitor) = monitor.filter(|monitor| monitor.size().width > 0) else {
        return attributes.with_inner_size(logical(OPENING_SIZE)).with_min_inner_size(logical(SMALLEST_SIZE));
    };
    let scale = monitor.scale_factor();
    let screen = dvec2(monitor.size().width.into(), monitor.size().height.into()) / scale;
    let sure_room = (screen - 2.0 * DESKTOP_MARGIN).max(screen / 2.0);
    let size = OPENING_SIZE.min(screen);
    let origin = dvec2(monitor.position().x.into(), monitor.position().y.into());
    let corner = origin + scale * (screen - size) / 2.0;
    attributes
        .with_inner_size(logical(size))
        .with_min_inner_size(logical(SMALLEST_SIZE.min(sure_room)))
        .with_position(PhysicalPosition::new(corner.x, corner.y))
        .with_maximized(size.cmpgt(sure_room).any())
}

/// The most that the panels can be magnified, with all of their controls in sight.
pub fn largest_zoom(window: &Window) -> f32 {
    let size = window.inner_size().to_logical(window.scale_factor());
    (dvec2(size.width, size.height) / SMALLEST_SIZE).min_element().max(SMALLEST_ZOOM) as f32
}

fn logical(size: DVec2) -> LogicalSize<f64> {
    LogicalSize::new(size.x, size.y)
}
