//! The native dialogs that ask which file to open or save.

use std::future::Future;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use super::deck::Deck;
use super::notice::Notice;
use crate::documents::{scene, snapshot};
use crate::formats::{pictures, selig, video};
use crate::sims::{KINDS, Kind};

/// What a file is chosen for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    Snapshot,
    Scene,
    Data,
    Plot,
    /// The table of what the probes read.
    Curves,
    Picture,
    Video,
    /// A folder for the work of a window that is closing.
    KeptWork,
}

impl Purpose {
    /// The first is the default.
    pub(super) fn extensions(self, kind: &Kind) -> Vec<&'static str> {
        let data = kind.all_formats().map(|format| format.extension);
        match self {
            Self::Open => {
                let recordings =
                    KINDS.iter().flat_map(|kind| &kind.recording).flat_map(|format| format.extensions);
                let mut extensions = vec![snapshot::EXTENSION, scene::EXTENSION];
                extensions.extend(recordings.copied().chain(pictures::EXTENSIONS).chain(data));
                extensions.extend(kind.takes_outlines.then_some(selig::EXTENSION));
                extensions.extend(kind.params.iter().filter_map(|param| param.extension));
                extensions
            }
            Self::KeptWork => Vec::new(),
            Self::Snapshot => vec![snapshot::EXTENSION],
            Self::Scene => vec![scene::EXTENSION],
            Self::Data => data.collect(),
            Self::Plot | Self::Curves => vec!["csv"],
            Self::Picture => vec!["png"],
            Self::Video => video::EXTENSIONS.into(),
        }
    }
}

#[derive(Default)]
pub(super) struct Dialogs {
    /// A dialog stays in front of this.
    pub parent: Option<Arc<winit::window::Window>>,
    /// More than one only where a desktop lets the window be used meanwhile. One that got lost then blocks no other.
    open: Vec<Dialog>,
}

/// A dialog that is open. It answers from a thread of its own, so the simulation goes on.
struct Dialog {
    purpose: Purpose,
    /// The tab that asked, which need not be the one showing when the answer comes.
    tab: usize,
    answer: Receiver<Option<PathBuf>>,
}

fn answer_of(
    choice: impl Future<Output = Option<rfd::FileHandle>> + Send + 'static,
    context: egui::Context,
) -> Receiver<Option<PathBuf>> {
    let (sender, answer) = channel();
    std::thread::spawn(move || {
        let _ = sender.send(pollster::block_on(choice).map(|file| file.path().into()));
        context.request_repaint();
    });
    answer
}

impl Deck {
    pub(super) fn ask(&mut self, purpose: Purpose, context: &egui::Context) {
        let run = self.tabs.current.run();
        let extensions = purpose.extensions(run.kind());
        let mut dialog = rfd::AsyncFileDialog::new();
        if let Some(parent) = &self.documents.dialogs.parent {
            dialog = dialog.set_parent(parent);
        }
        if !extensions.is_empty() {
            dialog = dialog.add_filter(extensions.join(", "), &extensions);
        }
        let answer = match purpose {
            Purpose::KeptWork => answer_of(dialog.pick_folder(), context.clone()),
            Purpose::Open => answer_of(dialog.pick_file(), context.clone()),
            _ => {
                let name = format!("{}-{}.{}", run.kind().name, run.step(), extensions[0]);
                answer_of(dialog.set_file_name(name).save_file(), context.clone())
            }
        };
        self.documents.dialogs.open.push(Dialog { purpose, tab: self.tabs.index(), answer });
    }

    pub(super) fn collect_dialog_answer(&mut self) {
        let open = &mut self.documents.dialogs.open;
        let answered =
            open.iter().enumerate().find_map(|(index, dialog)| Some((index, dialog.answer.try_recv().ok()?)));
        let Some((index, answer)) = answered else { return };
        let Dialog { purpose, tab, .. } = open.remove(index);
        match answer {
            Some(path) => {
                self.tabs.show(tab);
                self.use_file(purpose, &path);
            }
            None if cfg!(target_os = "linux") => {
                let advice = "No file was chosen. If no dialog opened, install xdg-desktop-portal or zenity.";
                self.chrome.notice = Some(Notice::plain(advice));
            }
            None => {}
        }
    }
}
