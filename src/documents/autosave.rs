//! Keeps the disk in step with a history's unsaved work, so that a crash loses only the last few seconds.
//!
//! Each timeline with unsaved work has one scene in the kept folder: its start and its strokes. That needs
//! nothing from the GPU, so it works when the device has gone. A scene is removed only after all the others
//! have been written, and only once its work is saved, undone, or part of another.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::kept::{KeptFolder, KeptWork, remove_if_present};
use super::scene::{SavedStart, TooLarge};
use super::snapshot;
use crate::base::job::Job;
use crate::base::pending::{block_on, until_some};
use crate::formats::is_same_file;
use crate::gpu::LazyGpu;
use crate::run::history::{EditId, History, Moment};
use crate::run::{Checkpoint, Setup};
use crate::sims::Event;

/// The least time from one round of writing to the next. The first stroke after a rest is written at once.
const INTERVAL: Duration = Duration::from_millis(500);
const RETRY_INTERVAL: Duration = Duration::from_secs(5);
/// A scene larger than this takes too long to write so often. It starts over from a snapshot of the present.
const MOST_SCENE_BYTES: usize = 8 << 20;

pub struct Autosave {
    folder: Option<Arc<KeptFolder>>,
    /// The latest edit that each of the user's own files holds.
    saved: BTreeMap<PathBuf, EditId>,
    /// Empty while a round of writing has them.
    drafts: Vec<Draft>,
    writing: Option<Job<Round>>,
    /// The revision of the history that is on disk, or being written.
    revision: Option<u64>,
    next_round: Instant,
    has_failed: bool,
}

/// One timeline's scene.
struct Draft {
    work: KeptWork,
    /// The latest edit that is on disk, once one is.
    written: Option<EditId>,
    /// None until it has been prepared.
    start: Option<SavedStart>,
    /// The edit after which it starts, if it started over from a snapshot.
    base: Option<EditId>,
    /// An edit at which its scene had grown too large.
    too_large_at: Option<EditId>,
}

/// What a draft is to hold after a round.
struct Contents {
    last_edit: EditId,
    shown: Setup,
    events: Vec<Event>,
    /// For a draft that starts over.
    base: Option<Checkpoint>,
}

/// How a round of writing ended.
struct Round {
    drafts: Vec<Draft>,
    outcome: Result<()>,
}

impl Autosave {
    /// With no folder, it only keeps track of what is saved.
    pub fn new(folder: Option<Arc<KeptFolder>>) -> Self {
        Self {
            folder,
            saved: BTreeMap::new(),
            drafts: Vec::new(),
            writing: None,
            revision: Some(0),
            next_round: Instant::now(),
            has_failed: false,
        }
    }

    /// Notes that the user's file at `path` now holds the moment `held` and all that led to it.
    pub fn note_saved(&mut self, path: &Path, held: Moment, history: &mut History) -> Result<()> {
        self.saved.retain(|other, _| !is_same_file(other, path));
        self.saved.insert(path.into(), held.edit);
        self.revision = None;
        self.tell_history(history);
        self.remove_source_of(held, history)
    }

    /// Whether the user has saved over one of `work`'s files, and so made it their own.
    fn is_users_own(&self, work: &KeptWork) -> bool {
        work.files().iter().any(|file| self.saved.keys().any(|path| is_same_file(path, file)))
    }

    /// Removes the kept work that a timeline was opened from, if a file that holds it up to `held` has all of that.
    fn remove_source_of(&self, held: Moment, history: &History) -> Result<()> {
        if !history.contains(held.edit) {
            return Ok(());
        }
        let start = history.start_of(held.edit);
        let file = start.source.file.as_deref().filter(|_| !start.source.is_altered);
        let source = self.folder.as_ref().zip(file).and_then(|(folder, file)| folder.work_at(file));
        let Some(work) = source.filter(|work| !self.is_users_own(work)) else { return Ok(()) };
        // Kept work pauses where it ends. An edit before then changes how it comes out.
        let end_of_work = start.presentation.pause_at.unwrap_or(start.first_step());
        let first_change = history.events_up_to(held.edit).first().map_or(held.step, |event| event.step);
        if first_change < end_of_work { Ok(()) } else { work.remove() }
    }

    /// Whether there is work that has yet to reach the disk, and that is expected to.
    pub fn is_busy(&self, history: &History) -> bool {
        self.writing.is_some() || self.is_behind(history) && !self.has_failed
    }

    /// Whether it is going to try again after a failure.
    pub fn is_retrying(&self) -> bool {
        self.has_failed
    }

    fn is_behind(&self, history: &History) -> bool {
        self.folder.is_some() && self.revision != Some(history.revision())
    }

    /// Starts a round of writing if one is due. It reports a failure once, and goes on trying.
    pub fn work(&mut self, history: &mut History, gpu: &LazyGpu) -> Result<()> {
        if let Some(round) = self.writing.as_mut().and_then(Job::try_take) {
            let had_failed = self.has_failed;
            let outcome = self.end_round(round, history);
            if !had_failed {
                outcome?;
            }
        }
        if self.writing.is_none() && self.is_behind(history) && Instant::now() >= self.next_round {
            self.start_round(history, gpu);
        }
        Ok(())
    }

    /// Blocks until all unsaved work is on disk.
    pub fn flush(&mut self, history: &mut History, gpu: &LazyGpu) -> Result<()> {
        // A round that fails here leaves the work to the next one, which reports it.
        let _ = self.wait_for_round(history);
        if self.is_behind(history) {
            self.start_round(history, gpu);
        }
        self.wait_for_round(history)
    }

    fn wait_for_round(&mut self, history: &mut History) -> Result<()> {
        let Some(job) = &mut self.writing else { return Ok(()) };
        let round = block_on(until_some(|| job.try_take().transpose()));
        self.end_round(round, history)
    }

    /// For a window that is closing, after [`Self::flush`]: adds a snapshot of how the work was left.
    pub fn finish(&mut self, history: &History) -> Result<()> {
        for draft in &self.drafts {
            let Some(written) = draft.written else { continue };
            if history.is_caught_up() && written == history.present().edit {
                // The strokes are safe, so a device or a disk that cannot give this loses nothing.
                let _ = write_paused_snapshot(&draft.work.snapshot(), history);
            }
            self.remove_source_of(Moment { edit: written, step: u64::MAX }, history)?;
        }
        Ok(())
    }

    /// Keeps the work in another folder from now on. What the old one holds stays there.
    pub fn move_to(&mut self, folder: Arc<KeptFolder>) {
        *self = Self { saved: std::mem::take(&mut self.saved), revision: None, ..Self::new(Some(folder)) };
    }

    fn start_round(&mut self, history: &History, gpu: &LazyGpu) {
        let Some(folder) = self.folder.clone() else { return };
        self.revision = Some(history.revision());
        let mut spare = std::mem::take(&mut self.drafts);
        // Work that the history has let go of stays on disk, and is no longer ours to change.
        spare.retain(|draft| {
            draft.latest().is_none_or(|edit| history.contains(edit)) && !self.is_users_own(&draft.work)
        });
        let ends: Vec<_> = history
            .unsaved(&self.saved.values().copied().collect::<Vec<_>>())
            .iter()
            .map(|end| end.edit)
            .collect();
        let drafts = assign_drafts(&ends, &mut spare, history);
        let mut orders = Vec::new();
        for (end, draft) in ends.into_iter().zip(drafts).rev() {
            let mut draft = draft.unwrap_or_else(|| Draft::new(&folder, history));
            let mut base = None;
            if draft.too_large_at.is_some() && history.is_caught_up() && history.present().edit == end {
                base = history.run().checkpoint().ok();
            }
            if base.is_some() {
                spare.push(std::mem::replace(
                    &mut draft,
                    Draft { base: Some(end), ..Draft::new(&folder, history) },
                ));
            }
            let contents = (draft.written != Some(end)).then(|| draft.contents(end, base, history));
            orders.push((draft, contents));
        }
        if spare.is_empty() && orders.iter().all(|(_, contents)| contents.is_none()) {
            self.drafts = orders.into_iter().map(|(draft, _)| draft).collect();
            self.has_failed = false;
            return;
        }
        let gpu = gpu.clone();
        self.writing = Some(Job::spawn(async move { Ok(write_round(&folder, orders, spare, &gpu).await) }));
    }

    fn end_round(&mut self, round: Result<Round>, history: &mut History) -> Result<()> {
        self.writing = None;
        let outcome = round.and_then(|round| {
            self.drafts = round.drafts;
            round.outcome
        });
        self.has_failed = outcome.is_err();
        self.next_round = Instant::now() + if self.has_failed { RETRY_INTERVAL } else { INTERVAL };
        if self.has_failed {
            self.revision = None;
        }
        self.tell_history(history);
        outcome.with_context(|| format!("the work drawn in {} could not be kept", history.run().kind().name))
    }

    fn tell_history(&self, history: &mut History) {
        let drafts = self.drafts.iter().filter_map(|draft| draft.written);
        history.set_on_disk(self.saved.values().copied().chain(drafts).collect());
    }
}

/// For each of `ends`, the draft to write it to, if one of `spare` can serve.
fn assign_drafts(ends: &[EditId], spare: &mut Vec<Draft>, history: &History) -> Vec<Option<Draft>> {
    let mut take = |serves: &dyn Fn(&Draft, EditId) -> bool| {
        let index = spare.iter().position(|draft| draft.latest().is_some_and(|edit| serves(draft, edit)))?;
        Some(spare.swap_remove(index))
    };
    // First those that only grow, so that no timeline's one copy is written over by another's.
    let mut drafts: Vec<_> =
        ends.iter().map(|end| take(&|_, written| history.leads_up_to(written, *end))).collect();
    for (draft, end) in drafts.iter_mut().zip(ends).filter(|(draft, _)| draft.is_none()) {
        *draft = take(&|draft, written| {
            let shares_its_base =
                draft.base.is_none_or(|base| history.leads_up_to(base, *end) && base != *end);
            history.have_same_start(written, *end) && shares_its_base
        });
    }
    drafts
}

impl Draft {
    fn new(folder: &KeptFolder, history: &History) -> Self {
        Self {
            work: folder.new_work(history.run().kind().name),
            written: None,
            start: None,
            base: None,
            too_large_at: None,
        }
    }

    /// The edit that it holds or, if its first write failed for its size, the one that it was meant to.
    fn latest(&self) -> Option<EditId> {
        self.written.or(self.too_large_at)
    }

    fn contents(&self, last_edit: EditId, base: Option<Checkpoint>, history: &History) -> Contents {
        let events = match self.base {
            Some(base) => history.events_between(base, last_edit),
            None => history.events_up_to(last_edit),
        };
        let mut shown = history.start_as_viewed(last_edit);
        // The window opens kept work at this step, just after its last stroke.
        shown.presentation.pause_at = events.last().map(|event| event.step);
        Contents { last_edit, shown, events, base }
    }

    async fn write(&mut self, contents: Contents, gpu: &LazyGpu) -> Result<()> {
        let mut start = match (self.start.take(), contents.base) {
            (Some(start), _) => start,
            (None, Some(base)) => {
                SavedStart::prepare(&self.work.scene(), &base.into_snapshot().await?, gpu).await?
            }
            (None, None) => SavedStart::prepare(&self.work.scene(), &contents.shown, gpu).await?,
        };
        let bytes = start.write(&contents.shown, &contents.events);
        self.start = Some(start);
        if bytes.as_ref().map_or_else(|error| error.is::<TooLarge>(), |bytes| *bytes > MOST_SCENE_BYTES) {
            self.too_large_at = Some(contents.last_edit);
        }
        bytes?;
        self.written = Some(contents.last_edit);
        // One from an attempt to close would now be behind the strokes.
        remove_if_present(&self.work.snapshot())
    }
}

async fn write_round(
    folder: &KeptFolder,
    orders: Vec<(Draft, Option<Contents>)>,
    spare: Vec<Draft>,
    gpu: &LazyGpu,
) -> Round {
    let mut round = Round { drafts: Vec::new(), outcome: folder.claim() };
    for (mut draft, contents) in orders {
        if let Some(contents) = contents {
            let outcome = draft.write(contents, gpu).await;
            round.outcome = round.outcome.and(outcome);
        }
        round.drafts.push(draft);
    }
    for draft in spare {
        if round.outcome.is_ok() || draft.written.is_none() {
            round.outcome = round.outcome.and(draft.work.remove());
        } else {
            round.drafts.push(draft);
        }
    }
    round
}

fn write_paused_snapshot(path: &Path, history: &History) -> Result<()> {
    let mut setup = history.run().snapshot()?;
    setup.presentation.pause_at = Some(setup.first_step());
    snapshot::write(path, &setup)
}
