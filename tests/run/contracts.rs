//! The contracts of natives, signals and the heap. Each scenario of `contracts/*.java` runs on HotSpot and on refjvm,
//! inside the same shell script, and must give the same standard output and exit status.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use pretty_assertions::assert_eq;
use refjvm::conformance::test_jdks;

const RELEASES: [u16; 2] = [17, 25];
const TIMEOUT_SECONDS: &str = "120";
/// The status with which `timeout` reports an expired script.
const TIMED_OUT: i32 = 124;

static CLASS_DIRECTORY: LazyLock<PathBuf> = LazyLock::new(|| {
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join("contracts");
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/run/contracts").read_dir().unwrap();
    let mut javac = Command::new(test_jdks::home(RELEASES[0]).join("bin/javac"));
    let output = javac.arg("-d").arg(&directory).args(sources.map(|entry| entry.unwrap().path())).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    directory
});

/// Runs `script` in an empty directory. In the script, `"$@"` is `jvm` with the class path set.
fn run_script(script: &str, jvm: &[&Path]) -> Output {
    let directory = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let mut command = Command::new("timeout");
    command.args(["--kill-after=5", TIMEOUT_SECONDS, "bash", "-o", "pipefail", "-c", script, "bash"]).args(jvm);
    command.args(["--add-opens=java.base/java.lang=ALL-UNNAMED", "-cp"]).arg(&*CLASS_DIRECTORY);
    command.current_dir(directory.path()).env("LC_ALL", "C.UTF-8").env_remove("TZ").output().unwrap()
}

fn run_on_refjvm(script: &str, release: u16) -> Output {
    let refjvm = [env!("CARGO_BIN_EXE_refjvm"), "run", "--jdk"].map(Path::new);
    run_script(script, &[&refjvm[..], &[&test_jdks::home(release)]].concat())
}

/// `expected_text` must be in HotSpot's output, to show that the script set up what it was meant to.
fn compare_with_hotspot(script: &str, expected_text: &str) {
    let observe = |output: &Output| (output.status.code(), String::from_utf8_lossy(&output.stdout).into_owned());
    for release in RELEASES {
        let hotspot = run_script(script, &[&test_jdks::java(release)]);
        let expected = observe(&hotspot);
        assert!(expected.0 != Some(TIMED_OUT) && expected.1.contains(expected_text), "HotSpot {release}: {hotspot:?}");
        let refjvm = run_on_refjvm(script, release);
        let actual = observe(&refjvm);
        let stderr = String::from_utf8_lossy(&refjvm.stderr);
        assert_eq!(expected.1, actual.1, "JDK {release}: {stderr}");
        assert_eq!(expected.0, actual.0, "JDK {release}: {stderr}");
    }
}

macro_rules! scenarios {
    ($($name:ident: $script:expr => $expected_text:literal;)*) => {$(
        #[test]
        fn $name() {
            compare_with_hotspot($script, $expected_text);
        }
    )*};
}

/// A script that runs the shell commands `setup` and then `scenario`, with mounts of their own.
macro_rules! with_mounts {
    ($setup:literal, $scenario:literal) => {
        concat!("unshare --map-root-user --mount sh -ec '", $setup, r#"; exec "$@"' sh "$@" "#, $scenario)
    };
}

scenarios! {
    deflater_consumes_all_input_and_keeps_to_zlib_bounds: r#""$@" Report Compression deflateIdioms"# => "inflate to 100000,";
    deflater_changes_level_and_strategy_in_a_stream: r#""$@" Report Compression changeParameters"# => "inflate to 300000,";
    dictionaries_set_checksums_and_errors: r#""$@" Report Compression useDictionaries"# => "right dictionary: [20 true";
    zlib_throws_when_memory_is_exhausted: r#"ulimit -d 500000; "$@" -Xms16m -Xmx16m -Xint -XX:+UseSerialGC Report Compression exhaustMemory"# => "out of memory";

    failed_close_throws:
        r#"touch closed; strace -f -qq -o log -P "$PWD/closed" -e trace=close -e inject=close:error=EIO "$@" Report FileAccess closeFiles"#
        => "channel: java.io.IOException";
    secure_random_accepts_a_seed: r#""$@" Report FileAccess seedSecureRandom"# => "completed";
    pipe_fails_in_the_wrong_direction: r#"true | "$@" Report FileAccess useWrongDirection | cat"# => "Bad file descriptor";
    file_size_limit_throws: r#"ulimit -f 1000; "$@" Report FileAccess exceedSizeLimit"# => "File too large";
    closing_standard_output_ends_the_stream: r#""$@" Report FileAccess closeStandardOutput | { cat; touch end-of-file; }"# => "last line";
    direct_io_transfers_aligned_buffers: r#""$@" Report FileAccess useDirectIo"# => "direct:";
    vectored_io_needs_no_heap: r#""$@" -Xmx16m -XX:MaxDirectMemorySize=64m Report FileAccess scatterAndGather"# => "25165823 9";
    truncated_mapping_throws: r#""$@" -Xint Report FileAccess truncateMapping"# => "InternalError";
    mapping_on_a_full_device_throws:
        with_mounts!("mkdir small; mount -t tmpfs -o size=1m none small", "-Xint Report FileAccess fillMappedDevice") => "InternalError";
    overlapping_copy_moves_every_byte: r#""$@" Report FileAccess copyOverlappingMemory"# => "\n";
    unresolvable_names_throw: r#""$@" Report FileAccess resolveNames"# => "File name too long";
    file_names_use_the_charset_of_the_locale:
        r#"localedef -i en_US -f ISO-8859-1 ./en_US; LOCPATH=$PWD LC_ALL=en_US "$@" Report FileAccess encodeNames"#
        => "ISO-8859-1 true true";
    attributes_and_listings_match: r#"unshare --map-user=54321 "$@" Report FileAccess readAttributes"# => "unsearchable/entry";
    large_group_is_found:
        with_mounts!("echo large:x:77:$(seq -s, 20000) >group; mount --bind group /etc/group", "Report FileAccess findLargeGroup") => "[large]";

    lingering_close_blocks_only_its_thread: r#""$@" Report Sockets closeWithLinger"# => "true";
    unix_connect_waits_for_the_backlog: r#""$@" Report Sockets connectToFullBacklog"# => "connect: [completed]";
    socket_errors_have_the_right_classes: r#""$@" Report Sockets reportErrors"# => "write after reset: java.io.IOException";
    close_cancels_a_blocked_write: r#"mkfifo fifo; "$@" Report Sockets closeDuringWrite"# => "true";

    child_inherits_no_descriptors: r#""$@" Report Processes startChild 9</dev/null"# => "child: [3]";
    child_status_survives_ignored_sigchld: r#"env --ignore-signal=CHLD "$@" Report Processes startChild"# => "child: [3]";
    child_is_found_on_the_parents_path: r#"PATH=bin:$PATH "$@" Report Processes searchPath"# => "ran argument";
    time_zone_is_found_from_a_copy:
        with_mounts!("mkdir etc; cp /usr/share/zoneinfo/Asia/Dubai etc/localtime; cp -RL /etc/java-* etc || true; mount --bind etc /etc", "Report Processes printEnvironment") => "Asia/";
    home_is_used_without_an_account: r#"HOME=/elsewhere unshare --map-user=54321 "$@" Report Processes printEnvironment"# => " ?\n";

    shutdown_hook_keeps_a_blocked_program_alive: r#""$@" Report Processes awaitTermination"# => "hook";
    temporary_file_keeps_a_blocked_program_alive: r#""$@" Report Processes awaitTerminationWithTemporaryFile; echo $?; ls"# => "143";
    signal_handler_wakes_a_blocked_program: r#""$@" Report Processes awaitHandler"# => "woken";
    sigquit_prints_threads:
        r#""$@" Report Processes dumpThreads | grep -oE '^Full thread dump|^"main"|at Processes.*|a java.lang.Class|^hook' | sort -u"#
        => "at Processes.dumpThreads(Processes.java:";

    uncaught_error_in_a_full_heap_is_reported: r#""$@" -Xmx16m Report Memory fillHeap 2>&1 | grep -om1 OutOfMemoryError; echo $?"# => "Error\n1";
    program_ends_normally_with_a_full_heap: r#""$@" -Xmx16m Report Memory catchError; echo $?"# => "0";
    thread_reports_a_full_heap: r#""$@" -Xmx16m Report Memory fillHeapInThread 2>log; grep -om1 OutOfMemoryError log"# => "continues\nOut";
    failing_exception_handler_is_reported: r#""$@" Report Memory failInHandler 2>&1"# => "thrown from the UncaughtExceptionHandler";
    heap_starts_under_a_data_limit: r#"ulimit -d 4000000; "$@" Report Memory allocateArray && "$@" -Xmx8g Report Memory allocateArray"# => "104857600";
    heap_starts_under_an_address_space_limit: r#"ulimit -v 8000000; "$@" Report Memory allocateArray"# => "104857600";

    array_reflection_matches: r#""$@" Report Reflection useArrays"# => "argument type mismatch";
    class_reflection_matches: r#""$@" Report Reflection inspectClasses"# => "initialized";
    member_classes_are_compared_by_identity: r#""$@" Report Reflection inspectCopyOfMember"# => "disagree";
    prohibited_modules_are_refused: r#""$@" Report Reflection defineProhibitedModules"# => "LayerInstantiationException";
    uncontended_synchronizers_are_listed: r#""$@" Report Reflection listLockedSynchronizers"# => "$FairSync";
    contention_times_are_measured: r#""$@" Report Reflection monitorContention"# => "true 0";
    constants_are_read_without_initialization: r#""$@" Report Reflection readInheritedConstants"# => "text 10";
    reflective_invocation_matches: r#""$@" Report Reflection invokeMembers"# => "InstantiationException";
}

#[test]
fn nano_time_has_the_same_origin_as_on_hotspot() {
    let earlier = run_script(r#""$@" Report Processes printNanoTime"#, &[&test_jdks::java(RELEASES[0])]).stdout;
    let script = format!(r#""$@" Report Processes compareNanoTime <<<{}"#, String::from_utf8(earlier).unwrap());
    compare_with_hotspot(&script, "true");
}

/// HotSpot prints "done" unless other processes starve its finalizer thread, so it is not run here.
#[test]
fn finalizers_and_cleaners_keep_up_with_allocation() {
    for (scenario, release) in ["createFinalizableGarbage", "createCleanableGarbage"].into_iter().zip(RELEASES) {
        let output = run_on_refjvm(&format!(r#""$@" -Xmx16m Report Memory {scenario}"#), release);
        assert_eq!(output.stdout, b"done\n", "{output:?}");
    }
}
