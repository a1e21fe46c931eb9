//! The `holdfast` binary.

#[global_allocator]
static ALLOCATOR: holdfast::Allocator = holdfast::Allocator;

fn main() -> std::process::ExitCode {
    holdfast::cli::main()
}
