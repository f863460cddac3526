//! §5.2: which forms of `main` a JVM must start.

use refjvm_conformance::profile::MAJOR_VERSION_OFFSET;
use refjvm_spec::ch5_linking::Class;

use crate::machine::Vm;
use crate::machine::supervision::Launch;
use crate::oracle::choices::Choices;
use crate::oracle::environment::Environment;

/// The first release that must start a `main` method other than `public static void main(String[])`.
const FLEXIBLE_MAIN_RELEASE: u16 = 25;

/// An earlier release may start such a method too, as a preview feature or an extension. The JVMS initializes the
/// class before it looks for `main`, and a launcher may look first.
pub fn choose_launch(
    environment: &Environment,
    vm: &Vm,
    class: Class,
    is_startable: bool,
    choices: &mut Choices,
) -> Launch {
    // A JVM of unknown release is at least as new as the class.
    let release =
        environment.release.unwrap_or(vm.area[class].file().version.major.saturating_sub(MAJOR_VERSION_OFFSET));
    let options: &[Launch] = match is_startable {
        true if release >= FLEXIBLE_MAIN_RELEASE => &[Launch::Start],
        true => &[Launch::Start, Launch::Refuse, Launch::RefuseAfterInitialization],
        false => &[Launch::RefuseAfterInitialization, Launch::Refuse],
    };
    options[choices.choose(options.len())]
}
