//! §4.7.3, §4.7.12 to §4.7.14: the `Code` attribute and its tables. Verification checks what depends on where
//! instructions start.

use super::Checker;
use super::attribute_tables::Owner;
use super::spelling::Spelling;
use crate::ch4_class_file::attributes::{
    LineNumberTable, LocalVariable, LocalVariableTable, LocalVariableTypeTable, Location,
};
use crate::ch4_class_file::items::Table;
use crate::ch4_class_file::{Code, Handler, Member};
use crate::{Referee, Rule, rule};

rule!(
    ARGUMENTS_FIT,
    "4.7.3/max-locals",
    ClassFormatError | VerifyError,
    "max_locals leaves room for the method's arguments."
);
rule!(CODE_LENGTH, "4.7.3/code-length", ClassFormatError | VerifyError, "The code is from 1 to 65535 bytes long.");
rule!(
    HANDLER_RANGE,
    "4.7.3/handler-range",
    ClassFormatError | VerifyError,
    "An exception handler starts within the code, and covers a range of it that is not empty."
);
rule!(
    CATCH_TYPE,
    "4.7.3/catch-type",
    ClassFormatError | VerifyError,
    "A catch type is zero or refers to a Class constant."
);
rule!(LINE_START, "4.7.12/start", ClassFormatError,
    "Each line starts within the code.", binds: Either);
rule!(VARIABLE_ONCE, "4.7.13/duplicate", ClassFormatError,
    "No LocalVariableTable entry of a method is given twice.", binds: Either);
rule!(VARIABLE_IN_ONE_TABLE, "4.7.13/several-tables", ClassFormatError,
    "A local variable is described by at most one LocalVariableTable attribute.", binds: Either);
rule!(VARIABLE_RANGE, "4.7.13/range", ClassFormatError,
    "A local variable's range lies within the code.", binds: Either);
rule!(
    VARIABLE_NAME,
    "4.7.13/name-and-descriptor",
    ClassFormatError,
    "A local variable's name and descriptor are Utf8 constants."
);
rule!(VARIABLE_INDEX, "4.7.13/index", ClassFormatError,
    "A local variable lies below max_locals.", binds: Either);
rule!(TYPED_ONCE, "4.7.14/duplicate", ClassFormatError,
    "No LocalVariableTypeTable entry of a method is given twice.", versions: 49..=u16::MAX, binds: Either);
rule!(TYPED_ONCE_ALONE, "4.7.14/duplicate-alone", ClassFormatError,
    "Each generic variable is described once even in a method with no LocalVariableTable entries.", versions: 49..=u16::MAX, binds: Either);
rule!(TYPED_IN_ONE_TABLE, "4.7.14/several-tables", ClassFormatError,
    "A generic variable is described by at most one LocalVariableTypeTable attribute.", versions: 49..=u16::MAX, binds: Either);
rule!(TYPED_RANGE, "4.7.14/range", ClassFormatError,
    "A generic variable's range lies within the code.", versions: 49..=u16::MAX, binds: Either);
rule!(TYPED_NAME, "4.7.14/name-and-signature", ClassFormatError, "A generic variable's name and signature are Utf8 constants.",
    versions: 49..=u16::MAX);
rule!(TYPED_INDEX, "4.7.14/index", ClassFormatError,
    "A generic variable lies below max_locals.", versions: 49..=u16::MAX, binds: Either);
rule!(TYPED_HAS_TWIN, "4.7.14/twin", ClassFormatError,
    "If a method has LocalVariableTable entries, each generic variable is among them.", versions: 49..=u16::MAX, binds: Nobody);

/// The variables that the tables of one `Code` attribute describe, each as its range, name and index.
#[derive(Default)]
pub(super) struct Variables {
    described: Vec<u64>,
    typed: Vec<u64>,
    /// How many LocalVariableTable and LocalVariableTypeTable attributes there are.
    table_counts: [usize; 2],
}

/// Returns the index of a variable that two of `tables` describe: the same index and name, in ranges that overlap.
fn find_variable_in_several<'t>(tables: impl Iterator<Item = Table<'t, LocalVariable>>) -> Option<u16> {
    let mut entries = Vec::new();
    for (table_index, table) in tables.enumerate() {
        entries.extend(table.iter().map(|LocalVariable { start_pc, length, name_index, index, .. }| {
            ((index, name_index), u32::from(start_pc), u32::from(start_pc) + u32::from(length), table_index)
        }));
    }
    entries.sort_unstable();
    entries.chunk_by(|one, other| one.0 == other.0).find_map(|of_variable| {
        let (mut furthest_end, mut furthest_table) = (0, 0);
        of_variable.iter().find_map(|&((index, _), start, end, table_index)| {
            let overlaps = start < furthest_end && table_index != furthest_table;
            (furthest_end, furthest_table) = (furthest_end, furthest_table).max((end, table_index));
            overlaps.then_some(index)
        })
    })
}

fn identity(LocalVariable { start_pc, length, name_index, index, .. }: LocalVariable) -> u64 {
    [start_pc, length, name_index, index].into_iter().fold(0, |packed, item| packed << 16 | u64::from(item))
}

/// Sorts `identities`, and gives the index of a variable that is there twice.
fn repeated_variable(identities: &mut [u64]) -> Option<u16> {
    identities.sort_unstable();
    identities.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| pair[0] as u16)
}

impl<R: Referee> Checker<'_, R> {
    pub(super) fn code(&mut self, method: &Member, code: Code) {
        let (length, arguments, max_locals) = (code.code.len(), self.argument_slots(method), code.max_locals);
        check!(
            self,
            ARGUMENTS_FIT,
            arguments <= max_locals.into(),
            "the arguments need {arguments} locals; max_locals is {max_locals}"
        );
        check!(self, CODE_LENGTH, (1..=65535).contains(&length), "the code is {length} bytes long");
        for Handler { start_pc, end_pc, handler_pc, catch_type } in code.exception_table.iter() {
            let within = start_pc < end_pc && usize::from(end_pc) <= length && usize::from(handler_pc) < length;
            check!(
                self,
                HANDLER_RANGE,
                within,
                "a handler at {handler_pc} covers {start_pc} to {end_pc} in {length} bytes of code"
            );
            if catch_type != 0 {
                self.class_constant(CATCH_TYPE, "a catch type", catch_type);
            }
        }
        self.attribute_table(
            &code.attributes,
            Owner { location: Location::Code, member: Some(method), code: Some(&code) },
        );
        let table_counts = std::mem::take(&mut self.variables.table_counts);
        if !self.variables.described.is_empty() || !self.variables.typed.is_empty() {
            self.variables_together();
            self.check_one_table_per_variable(&code, table_counts);
        }
    }

    pub(super) fn line_numbers(&mut self, code: &Code, LineNumberTable { lines }: LineNumberTable) {
        let last = lines.iter().map(|line| usize::from(line.start_pc)).max().unwrap_or(0);
        check!(self, LINE_START, last < code.code.len(), "a line starts at {last}, beyond the code");
    }

    pub(super) fn local_variables(&mut self, code: &Code, LocalVariableTable { variables }: LocalVariableTable) {
        self.variables.table_counts[0] += 1;
        for variable in variables.iter() {
            let descriptor =
                self.spelled(VARIABLE_NAME, "a variable's type", variable.descriptor_index, Spelling::FieldDescriptor);
            let slots = if matches!(descriptor, Some(b"J" | b"D")) { 2 } else { 1 };
            self.variable([VARIABLE_RANGE, VARIABLE_NAME, VARIABLE_INDEX], code, variable, slots);
            self.variables.described.push(identity(variable));
        }
    }

    pub(super) fn local_variable_types(
        &mut self,
        code: &Code,
        LocalVariableTypeTable { variables }: LocalVariableTypeTable,
    ) {
        self.variables.table_counts[1] += 1;
        for variable in variables.iter() {
            let signature = self.utf8(TYPED_NAME, "a variable's signature", variable.descriptor_index);
            if let Some(signature) = signature.filter(|_| self.referee.checks_optional_rules()) {
                self.signature(signature, Location::Code);
            }
            self.variable([TYPED_RANGE, TYPED_NAME, TYPED_INDEX], code, variable, 1);
            self.variables.typed.push(identity(variable));
        }
    }

    #[inline(always)]
    fn variable(
        &mut self,
        [in_code, named, in_frame]: [&'static Rule; 3],
        code: &Code,
        variable: LocalVariable,
        slots: u32,
    ) {
        let LocalVariable { start_pc, length, name_index, index, .. } = variable;
        let (start, end) = (usize::from(start_pc), usize::from(start_pc) + usize::from(length));
        let within = start < code.code.len() && end <= code.code.len();
        check!(
            self,
            in_code,
            within,
            "variable {index} lives from {start} to {end} in {} bytes of code",
            code.code.len()
        );
        self.spelled(named, "a variable's name", name_index, Spelling::UnqualifiedName);
        let fits = u32::from(index) + slots <= code.max_locals.into();
        check!(self, in_frame, fits, "variable {index} does not fit in max_locals of {}", code.max_locals);
    }

    fn check_one_table_per_variable(&mut self, code: &Code, [described_count, typed_count]: [usize; 2]) {
        let described = self.class.find_all(&code.attributes).map(|LocalVariableTable { variables }| variables);
        let typed = self.class.find_all(&code.attributes).map(|LocalVariableTypeTable { variables }| variables);
        for (rule, repeat) in [
            (VARIABLE_IN_ONE_TABLE, (described_count > 1).then(|| find_variable_in_several(described)).flatten()),
            (TYPED_IN_ONE_TABLE, (typed_count > 1).then(|| find_variable_in_several(typed)).flatten()),
        ] {
            check!(self, rule, repeat.is_none(), "variable {} is in two attributes", repeat.unwrap_or_default());
        }
    }

    fn variables_together(&mut self) {
        let Variables { described, typed, .. } = &mut self.variables;
        let typed_once = if described.is_empty() { TYPED_ONCE_ALONE } else { TYPED_ONCE };
        let repeats = [(VARIABLE_ONCE, repeated_variable(described)), (typed_once, repeated_variable(typed))];
        let lone = typed.iter().find(|&identity| !described.is_empty() && described.binary_search(identity).is_err());
        let lone = lone.map(|&identity| identity as u16);
        described.clear();
        typed.clear();
        for (rule, repeat) in repeats {
            check!(self, rule, repeat.is_none(), "variable {} is described twice", repeat.unwrap_or_default());
        }
        check!(
            self,
            TYPED_HAS_TWIN,
            lone.is_none(),
            "variable {} has a signature and no descriptor",
            lone.unwrap_or_default()
        );
    }
}
