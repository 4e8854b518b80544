use simdeck::internals::base::memory::Explaining;

#[global_allocator]
static ALLOCATOR: Explaining = Explaining;

fn main() -> std::process::ExitCode {
    // Outside a desktop session, Mesa's device-select layer prints an error about Wayland that means nothing here.
    if ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"]
        .iter()
        .all(|name| std::env::var_os(name).is_none())
    {
        // SAFETY: no other thread exists yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    simdeck::internals::cli::main()
}
