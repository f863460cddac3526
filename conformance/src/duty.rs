//! What `diff` and `judge` cite when a JVM goes wrong although the case breaks no rule.

/// A requirement on a JVM that no class file can break, and that therefore has no error of its own.
#[derive(Debug)]
pub struct Duty {
    /// A section, a slash and a name, like a rule's id.
    pub id: &'static str,
    pub summary: &'static str,
}

macro_rules! duties {
    ($($name:ident $id:literal $summary:literal)*) => {
        $(pub const $name: Duty = Duty { id: $id, summary: $summary };)*
        pub const ALL: &[Duty] = &[$(Duty::$name),*];
    };
}

impl Duty {
    duties! {
        WITH_PARAMETERS "2.9.2/with-parameters" "In a class file older than version 51, a JVM runs a void <clinit> even if it has parameters."
        HANDLER "2.10/handler" "A JVM gives an exception that an instruction throws to the first matching handler that covers it, even if the instruction is a return."
        COMPUTED_VALUE "2.11/computed-value" "A JVM computes each value as the descriptions of the instructions that it depends on say."
        WELL_FORMED "4.8/well-formed" "A JVM throws no ClassFormatError for a class file that keeps every rule of format."
        TYPE_SAFE "4.10/type-safe" "A JVM or verifier refuses no class that keeps every rule of format and verification."
        ANSWER "4.10/answer" "A verifier comes to an answer for each class file, without crashing or hanging."
        MAIN "5.2/main" "A JVM runs the initial class's main method, and adds nothing to the program's output or status."
        LINKABLE "5.4/linkable" "A JVM throws no linkage error where every check of loading, linking and selection passes."
        FIELD_LOOKUP "5.4.3.2/lookup" "A JVM finds a field in the named class, then in its superinterfaces, and then in its superclass."
        METHOD_LOOKUP "5.4.3.3/lookup" "For a call that does not depend on the receiver's class, a JVM runs the method that it finds first in a class, then in its superclasses, and then in its superinterfaces."
        BYTECODE_BEHAVIOR "5.4.3.5/bytecode-behavior" "A JVM gives a method handle the effect of the instructions that its kind stands for."
        SELECTION "5.4.6/selection" "A JVM runs the method that selection gives for the receiver's class and the resolved method."
        INITIALIZATION_ORDER "5.5/order" "A JVM initializes a class when it is first actively used, after its superclass and those superinterfaces that declare an instance method with a body."
        NO_CRASH "6.3/no-crash" "A JVM that lacks a resource or meets a fault of its own throws a VirtualMachineError, and does not crash."
    }

    pub fn by_id(id: &str) -> Option<&'static Duty> {
        Duty::ALL.iter().find(|duty| duty.id == id)
    }

    /// The id and the statement that a breach of it gives.
    pub fn cited(&self) -> (String, String) {
        (self.id.into(), self.summary.into())
    }

    pub fn section(&self) -> &'static str {
        self.id.split_once('/').map_or(self.id, |(section, _)| section)
    }
}
