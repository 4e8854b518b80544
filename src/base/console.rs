//! Windows gives a console program a console of its own when it is started by a double click, and ends the
//! program when its console closes.

use std::sync::atomic::{AtomicBool, Ordering};

use windows_sys::Win32::System::Console::{
    CTRL_CLOSE_EVENT, FreeConsole, GetConsoleProcessList, SetConsoleCtrlHandler,
};
use windows_sys::core::BOOL;

const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

static HAS_LEFT: AtomicBool = AtomicBool::new(false);

/// Closes the console if no one else is in it, as after a double click. A shell's console is left alone.
pub fn leave_if_alone() {
    let mut processes = [0; 2];
    // SAFETY: the count is the buffer's length.
    let is_alone = unsafe { GetConsoleProcessList(processes.as_mut_ptr(), processes.len() as u32) } == 1;
    // SAFETY: it takes no arguments, and the standard library discards writes to the handles that it closes.
    if is_alone && unsafe { FreeConsole() } != 0 {
        HAS_LEFT.store(true, Ordering::Relaxed);
    }
}

/// Whether there is no longer a console to show errors in.
pub fn has_left() -> bool {
    HAS_LEFT.load(Ordering::Relaxed)
}

/// For a child process: Ctrl+C is ours to handle, and with no console to share it would open one.
pub fn creation_flags() -> u32 {
    if has_left() { CREATE_NO_WINDOW } else { CREATE_NEW_PROCESS_GROUP }
}

/// Lets the program use the five seconds that Windows allows after its console is closed.
///
/// The process ends as soon as a handler returns true, which that of `ctrlc` does at once. Handlers run from the
/// last to be added, so this one passes the close on as a Ctrl+C, and then never returns.
pub fn outlast_closing() {
    unsafe extern "system" fn handle(event: u32) -> BOOL {
        if event != CTRL_CLOSE_EVENT {
            return false.into();
        }
        super::interrupt::raise();
        loop {
            std::thread::park();
        }
    }
    // SAFETY: the handler is a plain function, which lives as long as the process.
    unsafe { SetConsoleCtrlHandler(Some(handle), true.into()) };
}
