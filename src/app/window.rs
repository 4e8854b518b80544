//! The event loop. It draws only when something changes, so a paused or hidden window sleeps.

use std::io::Write;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use egui::ViewportId;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::keyboard::Key;
use winit::window::{Fullscreen, Icon, Window, WindowId};

use super::deck::{Deck, Opening};
use super::notice::Notice;
use super::screen::{Panels, Screen};
use super::{input, placement};
use crate::base::interrupt;
use crate::base::job;
use crate::base::pending::blocking_waits;
use crate::gpu::take_call_for_another_backend;

const ICON: &[u8] = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/simdeck.png"));
/// A device that fails again this soon is given up on.
const RECOVERY_INTERVAL: Duration = Duration::from_secs(5);
const DEVICE_LOST: &str = "The graphics device was lost. The simulation goes on from where it was.";
const ANOTHER_BACKEND: &str = "One graphics backend failed, so simdeck has moved to the next.";
const UNSEEN_INTERVAL: Duration = Duration::from_millis(250);
const EXIT_PATIENCE: Duration = Duration::from_secs(3);

/// Opens the window, and returns when it is closed.
pub fn open(opening: Opening) -> Result<()> {
    let event_loop = EventLoop::new().map_err(|error| {
        // The error's own text starts with a place in winit's source.
        let text = error.to_string();
        let cause = text.split_once(": ").map_or(text.as_str(), |(_, cause)| cause);
        anyhow!("no display to open a window on ({cause}). Start it from a desktop, or use `simdeck run`, which needs none")
    })?;
    let proxy = event_loop.create_proxy();
    interrupt::on_interrupt(move || {
        let _ = proxy.send_event(());
    });
    let mut app =
        App { waker: event_loop.create_proxy(), opening: Some(opening), open: None, outcome: Ok(()) };
    event_loop.run_app(&mut app)?;
    app.outcome
}

struct App {
    waker: EventLoopProxy<()>,
    opening: Option<Opening>,
    open: Option<OpenWindow>,
    outcome: Result<()>,
}

impl App {
    fn fail(&mut self, event_loop: &ActiveEventLoop, error: anyhow::Error) {
        self.outcome = Err(error);
        event_loop.exit();
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.opening.take().map(|opening| OpenWindow::new(event_loop, opening, self.waker.clone())) {
            Some(Ok(open)) => self.open = Some(open),
            Some(Err(error)) => self.fail(event_loop, error),
            None => {}
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        match event {
            WindowEvent::CloseRequested => {
                open.deck.ask_to_close();
                open.redraw_after(Duration::ZERO);
            }
            WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested if !event_loop.exiting() && !open.deck.is_closed() => {
                let outcome = match open.redraw() {
                    Err(fault) => open.recover(event_loop, fault),
                    Ok(()) if take_call_for_another_backend() => {
                        open.change_device(event_loop, ANOTHER_BACKEND)
                    }
                    Ok(()) => Ok(()),
                };
                if let Err(error) = outcome {
                    self.fail(event_loop, error);
                }
            }
            event => open.take_event(&event),
        }
    }

    /// Another thread has news: a dialog's answer, a changed file, or Ctrl+C.
    fn user_event(&mut self, event_loop: &ActiveEventLoop, (): ()) {
        match interrupt::check() {
            Ok(()) => self.open.iter_mut().for_each(|open| open.redraw_after(Duration::ZERO)),
            Err(_) => event_loop.exit(),
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(open) = &mut self.open else { return };
        if open.next_frame.take_if(|due| *due <= Instant::now()).is_some() {
            open.window.request_redraw();
        }
        if open.deck.is_closed() {
            return event_loop.exit();
        }
        // A window that is hidden gets no frames, and its files must be written all the same.
        let is_writing = open.deck.is_writing();
        if is_writing && open.latest_frame.elapsed() > UNSEEN_INTERVAL {
            open.deck.work_unseen(open.input.egui_ctx());
        }
        let next_check = is_writing.then(|| Instant::now() + UNSEEN_INTERVAL);
        let wake_at = open.next_frame.into_iter().chain(next_check).min();
        event_loop.set_control_flow(wake_at.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // On Wayland the surface and the clipboard must go before the connection does.
        let closed = self.open.take().map_or(Ok(()), |mut open| open.deck.close());
        job::wait_for_all(EXIT_PATIENCE);
        self.outcome = std::mem::replace(&mut self.outcome, Ok(())).and(closed);
    }
}

struct OpenWindow {
    deck: Deck,
    /// None only while it is being replaced.
    screen: Option<Screen>,
    input: egui_winit::State,
    waker: EventLoopProxy<()>,
    recovered_at: Option<Instant>,
    window: Arc<Window>,
    title: String,
    is_full_screen: bool,
    is_occluded: bool,
    is_zoom_forced: bool,
    latest_frame: Instant,
    /// Software adapters do not wait for the display, so frames are spaced by its refresh interval.
    frame_interval: Duration,
    next_frame: Option<Instant>,
}

impl OpenWindow {
    fn new(event_loop: &ActiveEventLoop, opening: Opening, waker: EventLoopProxy<()>) -> Result<Self> {
        let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let attributes = placement::attributes(monitor).with_title("simdeck");
        let icon = image::load_from_memory(ICON)?.into_rgba8();
        let attributes =
            attributes.with_window_icon(Icon::from_rgba(icon.to_vec(), icon.width(), icon.height()).ok());
        // The name by which a desktop finds simdeck.desktop; X11 takes it from here too.
        #[cfg(target_os = "linux")]
        let attributes =
            winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, "simdeck", "simdeck");
        let window = Arc::new(event_loop.create_window(attributes).context("cannot open a window")?);
        let screen = Screen::new(window.clone(), event_loop.owned_display_handle())?;
        let input = fresh_input(&window, &screen, waker.clone());
        let mut deck = Deck::new(opening, screen.gpu.clone().into(), input.egui_ctx())?;
        deck.documents.dialogs.parent = Some(window.clone());
        Ok(Self {
            deck,
            screen: Some(screen),
            input,
            waker,
            recovered_at: None,
            frame_interval: refresh_interval(&window),
            window,
            title: String::new(),
            is_full_screen: false,
            is_occluded: false,
            is_zoom_forced: false,
            latest_frame: Instant::now(),
            next_frame: Some(Instant::now()),
        })
    }

    /// Starts over with a new device. If that was only just tried, it takes another backend, or gives up.
    fn recover(&mut self, event_loop: &ActiveEventLoop, fault: anyhow::Error) -> Result<()> {
        let earlier = self.recovered_at.replace(Instant::now());
        let is_repeated = earlier.is_some_and(|earlier| earlier.elapsed() < RECOVERY_INTERVAL);
        if is_repeated && !self.screen.as_ref().is_some_and(|screen| screen.gpu.give_way()) {
            return Err(fault);
        }
        let _ = writeln!(std::io::stderr(), "{fault:#}; starting it again");
        self.change_device(
            event_loop,
            if take_call_for_another_backend() { ANOTHER_BACKEND } else { DEVICE_LOST },
        )
    }

    fn change_device(&mut self, event_loop: &ActiveEventLoop, news: &str) -> Result<()> {
        // A window can have only one surface at a time.
        self.screen = None;
        let screen = self.screen.insert(Screen::new(self.window.clone(), event_loop.owned_display_handle())?);
        self.input = fresh_input(&self.window, screen, self.waker.clone());
        self.deck.recover(screen.gpu.clone().into(), self.input.egui_ctx());
        self.deck.chrome.notice = Some(Notice::error(&anyhow!("{news}")));
        self.redraw_after(Duration::ZERO);
        Ok(())
    }

    fn take_event(&mut self, event: &WindowEvent) {
        match event {
            WindowEvent::Occluded(is_occluded) => self.is_occluded = *is_occluded,
            WindowEvent::Moved(_) => self.frame_interval = refresh_interval(&self.window),
            // egui would take an accent's key for the one that a US keyboard has in its place.
            WindowEvent::KeyboardInput { event, .. } if matches!(event.logical_key, Key::Dead(_)) => return,
            _ => {}
        }
        if self.input.on_window_event(&self.window, event).repaint {
            self.redraw_after(Duration::ZERO);
        }
    }

    fn redraw_after(&mut self, delay: Duration) {
        let due = self.latest_frame.checked_add(delay.max(self.frame_interval));
        self.next_frame = self.next_frame.into_iter().chain(due).min();
    }

    fn redraw(&mut self) -> Result<()> {
        let size = self.window.inner_size();
        if self.is_occluded || size.width == 0 || size.height == 0 {
            return Ok(());
        }
        self.latest_frame = Instant::now();
        self.next_frame = None;
        let waits_before = blocking_waits();
        let context = self.input.egui_ctx().clone();
        self.fit_zoom(&context);
        let mut raw_input = self.input.take_egui_input(&self.window);
        self.input.egui_input_mut().events = input::hold_back_release(&mut raw_input.events);
        if !self.input.egui_input().events.is_empty() {
            self.redraw_after(Duration::ZERO);
        }
        let output = context.run_ui(raw_input, |ui| self.deck.frame(ui));
        self.input.handle_platform_output(&self.window, output.platform_output);
        let panels = Panels {
            primitives: context.tessellate(output.shapes, output.pixels_per_point),
            textures: output.textures_delta,
            pixels_per_point: output.pixels_per_point,
        };
        let screen = self.screen.as_mut().context("the window has no surface")?;
        if !screen.present(self.deck.tabs.current.picture.as_ref(), panels)? {
            self.redraw_after(Duration::from_millis(50));
        }
        if let Some(viewport) = output.viewport_output.get(&ViewportId::ROOT) {
            self.redraw_after(viewport.repaint_delay);
        }
        self.follow_the_deck();
        if blocking_waits() != waits_before {
            let _ = writeln!(std::io::stderr(), "warning: a frame waited for the graphics device");
        }
        Ok(())
    }

    /// On a small screen at a large scale, the panels shrink until they fit, and grow back when there is room.
    fn fit_zoom(&mut self, context: &egui::Context) {
        let largest = placement::largest_zoom(&self.window);
        let zoom = context.zoom_factor();
        if zoom > largest || self.is_zoom_forced && zoom != largest.min(1.0) {
            self.is_zoom_forced = largest < 1.0;
            context.set_zoom_factor(if zoom > largest { largest } else { largest.min(1.0) });
        }
    }

    fn follow_the_deck(&mut self) {
        if self.title != self.deck.title() {
            self.title = self.deck.title();
            self.window.set_title(&self.title);
        }
        if self.is_full_screen != self.deck.chrome.is_full_screen {
            self.is_full_screen = self.deck.chrome.is_full_screen;
            self.window.set_fullscreen(self.is_full_screen.then_some(Fullscreen::Borderless(None)));
        }
    }
}

/// With a context of its own, so that egui sends its textures to this screen.
fn fresh_input(window: &Window, screen: &Screen, waker: EventLoopProxy<()>) -> egui_winit::State {
    let context = egui::Context::default();
    let own_thread = std::thread::current().id();
    context.set_request_repaint_callback(move |_| {
        if std::thread::current().id() != own_thread {
            let _ = waker.send_event(());
        }
    });
    let texture_side = screen.gpu.device.limits().max_texture_dimension_2d as usize;
    egui_winit::State::new(context, ViewportId::ROOT, window, None, None, Some(texture_side))
}

fn refresh_interval(window: &Window) -> Duration {
    let millihertz = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
    // A little short, so that where the display does set the pace no refresh is missed.
    Duration::from_secs(950) / millihertz.filter(|&rate| rate >= 20_000).unwrap_or(60_000)
}
