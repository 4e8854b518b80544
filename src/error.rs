//! The one distinction between errors that callers act on: a wrong request, or a failure.

/// The request itself is wrong. The command exits with status 2 for these, and 1 for the rest.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub String);

impl Usage {
    /// Reports a name that is not among `known`, with the nearest one if it looks like a slip.
    pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<_> = known.into_iter().collect();
        let nearest = known
            .iter()
            .map(|candidate| {
                (strsim::normalized_damerau_levenshtein(&name.to_lowercase(), candidate), candidate)
            })
            .filter(|(likeness, _)| *likeness >= 0.6)
            .max_by(|a, b| a.0.total_cmp(&b.0));
        let hint = nearest.map(|(_, nearest)| format!(" Did you mean `{nearest}`?")).unwrap_or_default();
        let choices = if known.is_empty() { "none".into() } else { known.join(", ") };
        Self(format!("unknown {what} `{name}`.{hint} The choices are: {choices}"))
    }
}
