//! Sets the linker flags that a Node addon needs.

fn main() {
    // On Windows these would link `libnode.dll`, which Node does not ship. Its symbols are found at run time.
    #[cfg(feature = "node")]
    if !std::env::var("TARGET").is_ok_and(|target| target.ends_with("windows-gnu")) {
        napi_build::setup();
    }
}
