//! A message shown over the picture for a while.

pub(super) struct Notice {
    pub text: String,
    pub is_error: bool,
    /// On egui's clock; set when it is first shown.
    pub shown_at: Option<f64>,
}

impl Notice {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_error: false, shown_at: None }
    }

    pub fn error(error: &anyhow::Error) -> Self {
        Self { text: format!("{error:#}"), is_error: true, shown_at: None }
    }
}
