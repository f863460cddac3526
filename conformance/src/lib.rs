//! Cases, generators and adapters for checking any JVM against the JVMS.

pub mod attribution;
pub mod builder;
pub mod campaign;
pub mod case;
pub mod duty;
pub mod generate;
pub mod javac;
pub mod jvm;
pub mod laws;
pub mod mutants;
pub mod out_folder;
pub mod page;
pub mod printable;
pub mod profile;
pub mod recorded;
pub mod rule_cases;
pub mod shrink;
pub mod subject;
pub mod suite;
pub mod test_jdks;
pub mod text;
pub mod verdict;

pub use case::{Case, CaseError};
pub use jvm::{Ending, Jvm, JvmError, Observation};
pub use profile::Profile;
pub use verdict::{Reference, Verdict};
