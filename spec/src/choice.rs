//! The points at which the JVMS lets an implementation choose what happens next, or has more than one reading.

use crate::ErrorClass;
use crate::ch5_linking::{Class, Method};

/// A named freedom. Option 0 of each is the default; [`crate::Referee::choose`] picks among the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ChoicePoint {
    /// §4.10: a version 50.0 class fails type checking. 0 falls back on type inference; 1 refuses the class.
    Failover,
    /// §2.11.10: a method's monitor entries and exits do not match. 0 throws; 1 lets it pass.
    StructuredLocking,
    /// Which runnable thread goes next. 0 is the one that has waited longest.
    ThreadSwitch,
    /// §5.3.4: `invokespecial` selects a method that does not override the resolved one, and their loaders differ. 0
    /// imposes the constraints that type safety needs; 1 does not, as the text lists none here.
    SpecialConstraints,
    /// §5.4.3.2 to §5.4.3.4: lookup could end in any of several superinterfaces. 0 goes by the order of `interfaces`.
    WhichSuperinterface,
    /// §5.4: when to link this class and resolve its references. 0 waits until each is needed; 1 does it at once.
    EagerLinking(Class),
    /// §5.4: when to resolve the references in this method's code. 0 waits until each is needed; 1 does it on entry.
    EagerResolution(Method),
    /// §5.4: linking met this error before it had to. 0 leaves it for a later use; 1 throws it now.
    EarlyError(ErrorClass),
    /// §5.4.3: a reference would have failed if it had been resolved earlier. 0 resolves it now; 1 has the failure stand.
    EarlyFailure,
    /// A check failed, and the JVMS does not put it before those that remain. 0 throws; 1 makes the others first.
    OrderOfChecks,
    /// Several rules are broken, or a rule allows several errors. 0 is the first.
    WhichError,
    /// The text has several readings that give different results here. A JVM follows one of them throughout a run.
    Reading(Question),
}

/// A question that the text leaves open. The readings are listed in the order of their options.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Question {
    /// §2.10: a catch type fails to resolve. Its error is thrown at the handler's first instruction; or is offered to
    /// the remaining handlers; or ends the invocation; or is dropped, and the class is matched without access control.
    CatchTypeFailure,
    /// §5.3.4: one name of a descriptor violates a constraint. The constraints are imposed for the names before it;
    /// or for none; or for every name that violates none.
    PartialConstraints,
    /// §5.4.1: "the same error" is the same object; or a new one of the same class.
    VerificationErrorIdentity,
    /// §5.4.2: no method is selected for an interface's method. Nothing is constrained; or the class's own loader is.
    UnselectedConstraints,
    /// §5.4.2, §5.4.5: an initialization method overrides nothing; or does, and so imposes constraints.
    InitializerConstraints,
    /// §5.4.3: "the same error" is the same object; or a new one of the same class.
    ResolutionErrorIdentity,
    /// §5.4.3: a loader throws something that is not a `LinkageError`. A later attempt starts afresh; or fails too.
    LoaderExceptionCaching,
    /// §5.4.3: an attempt ends in a `VirtualMachineError`. A later attempt starts afresh; or fails too.
    ResourceErrorCaching,
    /// §5.4.3: two attempts to resolve a reference overlap. The first to end stands; or the last.
    OverlappingResolution,
    /// §5.4.3: an instruction's own linking check fails. The entry stays resolved; or fails for every later use.
    InstructionFailureCaching,
    /// §5.4.3.3: a reference to a signature polymorphic method. The declared descriptor gives the constraints; or the
    /// reference's does.
    PolymorphicConstraints,
    /// §5.4.3.5: a handle that writes a final field fails to resolve; or fails when it is invoked; or writes it.
    FinalFieldHandle,
    /// §5.4.3.5: the receiver of a handle for `invokespecial` or a protected member has the type of the current class,
    /// as verification would demand; or that of the named class, as in Table 5.4.3.5-B.
    HandleReceiverType,
    /// §5.4.4: an array's `clone` is public, as in JLS §10.7; or is the protected method that lookup finds.
    ArrayCloneAccess,
    /// §5.4.4: resolving a nest host ends in a `VirtualMachineError`. It is thrown; or dropped like any other failure.
    NestHostResourceError,
    /// §5.5 step 7: the superinterfaces are those above the class's own `interfaces`; or its superclass's too.
    InheritedInterfaceInitialization,
    /// §6.5: an instruction's own linking exceptions come before the class is initialized; or after.
    InitializationBeforeChecks,
    /// §6.5 invokeinterface: the receiver must implement the interface that is named; or the one that declares the method.
    ResolvedInterface,
}

/// A situation whose outcomes the text leaves open, and that no [`ChoicePoint`] enumerates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gap {
    MergeLoadFailure,
    SubroutineMerge,
    ConcurrentDerivation,
    PreparationErrorIdentity,
    HandleIdentity,
    UnverifiableReceiver,
    ConstantOutOfRange,
}

impl Gap {
    pub fn get_description(self) -> &'static str {
        match self {
            Gap::MergeLoadFailure => "§4.10.2.2 does not say which classes a merge loads, and one cannot be loaded",
            Gap::SubroutineMerge => "§4.10.2.5 does not say which subroutines are in progress where two paths meet",
            Gap::ConcurrentDerivation => {
                "§5.3.5 does not say what happens when two threads derive classes that need each other"
            }
            Gap::PreparationErrorIdentity => {
                "§5.4.2 does not say whether a failed preparation throws the same object again"
            }
            Gap::HandleIdentity => {
                "§5.4.3.5 does not say whether equal method types or method handles are the same object"
            }
            Gap::UnverifiableReceiver => {
                "§5.4.3.5 does not say what a handle does with a receiver that verification would refuse"
            }
            Gap::ConstantOutOfRange => "§5.5 does not say what a ConstantValue that does not fit its field stores",
        }
    }
}
