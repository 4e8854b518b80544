//! Colours, sizes and spacing.

use egui::{Color32, CornerRadius, FontId, Stroke, Style, TextStyle, Theme, Visuals, vec2};

use crate::render::Colour;

pub const ACCENT: Color32 = Color32::from_rgb(0xff, 0xb0, 0x3b);
pub const TEXT: Color32 = Color32::from_rgb(0xe4, 0xe7, 0xee);
pub const MUTED: Color32 = Color32::from_rgb(0xa0, 0xa8, 0xb8);
pub const ERROR: Color32 = Color32::from_rgb(0xff, 0x7b, 0x72);
const RAISED: Color32 = Color32::from_rgb(0x1f, 0x22, 0x2a);
const CONTROL: Color32 = Color32::from_rgb(0x2b, 0x30, 0x3b);
const HOVERED: Color32 = Color32::from_rgb(0x3a, 0x41, 0x50);
const SELECTED: Color32 = Color32::from_rgb(0x7a, 0x52, 0x16);

pub fn color32(Colour([red, green, blue, alpha]): Colour) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

pub fn install(context: &egui::Context) {
    context.set_theme(Theme::Dark);
    // A second layout pass would take the frame's steps and edits twice.
    context.options_mut(|options| options.max_passes = std::num::NonZeroUsize::MIN);
    context.style_mut_of(Theme::Dark, |style| {
        set_text_sizes(style);
        set_spacing(style);
        set_colours(&mut style.visuals);
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.3;
    });
}

fn set_text_sizes(style: &mut Style) {
    for (text, size) in [(TextStyle::Body, 14.0), (TextStyle::Button, 14.0), (TextStyle::Small, 12.0)] {
        style.text_styles.insert(text, FontId::proportional(size));
    }
}

fn set_spacing(style: &mut Style) {
    style.spacing.item_spacing = vec2(6.0, 5.0);
    style.spacing.button_padding = vec2(8.0, 3.0);
    style.spacing.interact_size.y = 22.0;
    style.spacing.slider_rail_height = 4.0;
    style.spacing.tooltip_width = 320.0;
    // Always in sight, so that a long panel does not look as if it ends.
    style.spacing.scroll = egui::style::ScrollStyle {
        dormant_handle_opacity: 0.7,
        floating_width: 5.0,
        bar_width: 8.0,
        floating_allocated_width: 0.0,
        ..egui::style::ScrollStyle::thin()
    };
}

fn set_colours(visuals: &mut Visuals) {
    visuals.window_fill = RAISED;
    visuals.window_stroke = Stroke::new(1.0, HOVERED);
    visuals.window_shadow = egui::Shadow::NONE;
    visuals.popup_shadow = egui::Shadow::NONE;
    visuals.extreme_bg_color = color32(Colour::VESSEL);
    visuals.weak_text_color = Some(MUTED);
    visuals.selection.bg_fill = SELECTED;
    visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
    visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.55 };
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, CONTROL);
    for (state, fill) in [
        (&mut widgets.noninteractive, RAISED),
        (&mut widgets.inactive, CONTROL),
        (&mut widgets.hovered, HOVERED),
        (&mut widgets.active, HOVERED),
        (&mut widgets.open, HOVERED),
    ] {
        state.bg_fill = fill;
        state.weak_bg_fill = fill;
        state.fg_stroke.color = TEXT;
        state.corner_radius = CornerRadius::same(4);
    }
    widgets.inactive.bg_fill = HOVERED;
}
