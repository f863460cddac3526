//! The probes of each opcode: for a recorded operation, and with standard operands.
//!
//! There are none for the invoke instructions, `new`, `getstatic` and `return`. No program can avoid all of them, and
//! their faults are reported by the rules of linking.

use refjvm_spec::ch7_opcodes::Form;
use refjvm_spec::ch7_opcodes::Opcode::{self, *};

use super::probe::*;
use super::{Operand, Operation, STACK_FORMS};

const REFLECT_ARRAY: &str = "invokestatic java/lang/reflect/Array";

/// The type prefix of the opcode's first operand.
fn get_type_prefix(opcode: Opcode) -> char {
    match opcode {
        IfAcmpeq | IfAcmpne | Ifnull | Ifnonnull => 'a',
        Baload | Caload | Saload | Bastore | Castore | Sastore | Bipush | Sipush | Tableswitch | Lookupswitch => 'i',
        _ => opcode.mnemonic().as_bytes()[0].into(),
    }
}

fn is_in(opcode: Opcode, first: Opcode, last: Opcode) -> bool {
    (first..=last).contains(&opcode)
}

/// Probes that repeat `operation`. Where its operands do not determine its effect, they are the standard probes.
pub(super) fn build_probes(operation: &Operation) -> Vec<Probe> {
    let mut probes = if operation.is_wide { build_standard_probes(Wide) } else { Vec::new() };
    probes.extend(
        build_value_probe(operation).map_or_else(|| build_standard_probes(operation.opcode), |probe| vec![probe]),
    );
    probes
}

/// Probes whose operands tell `opcode` from every other opcode of the same type.
pub(super) fn build_standard_probes(opcode: Opcode) -> Vec<Probe> {
    let operations = list_standard_operations(opcode);
    let mut probes: Vec<Probe> = operations.iter().filter_map(build_value_probe).collect();
    if opcode.local_slots() > 0 && !matches!(opcode, Iinc | Ret) {
        probes.extend(operations.iter().map(|operation| build_local_probe(operation, false)));
    }
    probes.extend(build_fixed_probes(opcode));
    probes
}

fn list_standard_operations(opcode: Opcode) -> Vec<Operation> {
    const NAN: f64 = f64::NAN;
    let prefix = get_type_prefix(opcode);
    let is_integral = matches!(prefix, 'i' | 'l');
    let rows: &[&[f64]] = match opcode {
        Bipush | Sipush | Iinc => {
            let immediate = if opcode == Sipush { -300 } else { -7 };
            return vec![Operation {
                immediate,
                ..Operation::new(opcode, (opcode == Iinc).then_some(Operand::Int(20)))
            }];
        }
        Ldc | LdcW => {
            return [Operand::Int(70000), Operand::Object(0)].map(|value| Operation::new(opcode, [value])).into();
        }
        Ldc2W => return ['l', 'd'].map(|prefix| Operation::new(opcode, [Operand::from_number(prefix, -7e9)])).into(),
        Ifnull | Ifnonnull => {
            return [Operand::Null, Operand::Object(0)].map(|value| Operation::new(opcode, [value])).into();
        }
        _ if is_in(opcode, Pop, Swap) => return list_stack_operations(opcode),
        IfAcmpeq | IfAcmpne => &[&[0.0, 0.0], &[0.0, 1.0]],
        Idiv | Ldiv | Irem | Lrem => &[&[-77.0, 5.0], &[1.0, 0.0]],
        I2b | I2c | I2s | Ineg | Bastore | Castore | Sastore => &[&[99201.0]],
        F2i | F2l | D2i | D2l => &[&[-77.5], &[NAN], &[1e30]],
        Tableswitch | Lookupswitch => &[&[3.0], &[i32::MIN as f64]],
        _ if is_in(opcode, AconstNull, Dconst1) => &[&[]],
        _ if is_in(opcode, Iadd, Drem) || is_in(opcode, Ishl, Lxor) => &[&[-77.5, 5.0]],
        _ if is_in(opcode, Ifeq, Ifle) => &[&[-1.0], &[0.0], &[1.0]],
        _ if is_in(opcode, Lcmp, Dcmpg) || is_in(opcode, IfIcmpeq, IfIcmple) => {
            let rows: &[&[f64]] = &[&[NAN, 2.0], &[-1.0, 2.0], &[2.0, 2.0], &[3.0, 2.0]];
            &rows[usize::from(is_integral)..]
        }
        _ if is_in(opcode, Iload, Aload3) || super::count_recorded_operands(opcode) == 1 => &[&[-77.5]],
        _ => &[],
    };
    let build_operation = |row: &&[f64]| {
        let get_prefix = |index| if index == 1 && is_in(opcode, Ishl, Lushr) { 'i' } else { prefix };
        Operation::new(
            opcode,
            row.iter().enumerate().map(|(index, &number)| Operand::from_number(get_prefix(index), number)),
        )
    };
    rows.iter().map(build_operation).collect()
}

/// Each form on values of one type, which shows a wrong order, and of several, which the verifier checks.
fn list_stack_operations(opcode: Opcode) -> Vec<Operation> {
    let mut operations = Vec::new();
    for (_, slot_counts, _) in STACK_FORMS.iter().filter(|form| form.0 == opcode) {
        for type_prefixes in [[['i'; 4], ['l'; 4]], [['f', 'a', 'i', 'f'], ['d', 'l', 'd', 'l']]] {
            let operands = slot_counts.iter().enumerate().map(|(index, &slot_count)| {
                Operand::from_number(type_prefixes[usize::from(slot_count) - 1][index], index as f64 + 1.0)
            });
            operations.push(Operation::new(opcode, operands));
        }
    }
    operations
}

/// The probe of an operation whose recorded operands determine its effect.
fn build_value_probe(operation: &Operation) -> Option<Probe> {
    let Operation { opcode, immediate, .. } = *operation;
    let (operands, prefix) = (operation.list_operands(), get_type_prefix(opcode));
    let first = operands.first().copied();
    Some(match opcode {
        Bipush | Sipush => Probe::new(opcode, operands, format_args!("{opcode} {immediate}"), &['i']),
        Ldc | LdcW | Ldc2W => {
            let (literal, prefix) = (format_literal(first?), first?.get_prefix());
            let descriptor = if prefix == 'a' { "Ljava/lang/String;" } else { get_descriptor(prefix) };
            let probe = Probe::new(opcode, Vec::new(), format_args!("{opcode} {literal}"), &[prefix]);
            let members = format!(".field static constant {descriptor} = {literal}");
            Probe { members, ..probe.with_equivalent(format!("getstatic {THIS}/constant {descriptor}")) }
        }
        Iinc => {
            let probe = Probe::new(opcode, Vec::new(), format_args!("iinc 0 {immediate}\niload 0"), &['i']);
            Probe { parameters: vec![first?], ..probe.with_equivalent(format!("iload 0\nldc {immediate}\niadd")) }
        }
        Tableswitch | Lookupswitch => {
            let Operand::Int(key) = first? else { return None };
            let low = key.saturating_sub(1).clamp(i32::MIN + 1, i32::MAX - 2);
            let table = match opcode {
                Tableswitch => format!("{low}\nfirst\nsecond\nthird"),
                _ => format!("\n{low}: first\n{}: second\n{}: third", low + 1, low + 2),
            };
            let targets = ["first", "second", "third", "other"].map(format_target).concat();
            Probe::new(opcode, operands, format_args!("{opcode} {table}\ndefault: other\n{targets}end:"), &[])
        }
        _ if is_in(opcode, AconstNull, Dconst1) => Probe::new(opcode, operands, opcode, &[prefix]),
        _ if first.is_none() => return None,
        _ if opcode.local_slots() > 0 => build_local_probe(operation, true),
        _ if is_in(opcode, Iastore, Sastore) => build_array_probe(opcode, first?, 1),
        _ if is_in(opcode, Pop, Swap) => {
            let slot_counts: Vec<u16> = operands.iter().map(|operand| operand.count_slots()).collect();
            let (.., left) = STACK_FORMS.iter().find(|form| form.0 == opcode && form.1 == slot_counts)?;
            // The `int` beneath the operands shows whether too much or too little was popped.
            let result_types: Vec<char> =
                left.iter().rev().map(|&index| operands[index].get_prefix()).chain(['i']).collect();
            Probe::new(opcode, [vec![Operand::Int(77)], operands].concat(), opcode, &result_types)
        }
        _ if is_in(opcode, Iadd, Lxor) => Probe::new(opcode, operands, opcode, &[prefix]),
        _ if is_in(opcode, I2l, D2f) => Probe::new(opcode, operands, opcode, &[opcode.mnemonic().as_bytes()[2].into()]),
        _ if is_in(opcode, I2b, Dcmpg) => Probe::new(opcode, operands, opcode, &['i']),
        _ if opcode.is_return() => build_return_probe(opcode, first?, get_descriptor(prefix)),
        _ if opcode.form() == Form::Branch => build_branch_probe(opcode, operands),
        _ => return None,
    })
}

fn format_target(label: &str) -> String {
    format!("{label}:\n{}\nreturn\n", format_marker(label))
}

fn build_branch_probe(opcode: Opcode, operands: Vec<Operand>) -> Probe {
    let code = format!("{opcode} taken\n{}taken:\n{}", format_target("next"), format_marker("taken"));
    Probe::new(opcode, operands, code, &[])
}

fn build_return_probe(opcode: Opcode, value: Operand, descriptor: &str) -> Probe {
    let members = format!(".method static get(){descriptor}\n{}\n{opcode}\n.end method", format_push(value));
    let code = format!("invokestatic {THIS}/get(){descriptor}");
    Probe { members, ..Probe::new(opcode, Vec::new(), code, &[value.get_prefix()]) }
}

/// A load or a store, whose control uses the instruction's other encoding. If `has_neighbors`, the adjacent variables
/// have the same type, so that a wrong index gives a wrong value. Otherwise it gives a `VerifyError`.
fn build_local_probe(operation: &Operation, has_neighbors: bool) -> Probe {
    let (opcode, value) = (operation.opcode, operation.list_operands()[0]);
    let (prefix, is_store) = (value.get_prefix(), opcode >= Istore);
    let index = if let Form::ImplicitLocal(index) = opcode.form() { index.into() } else { operation.local_index % 4 };
    let verb = if is_store { "store" } else { "load" };
    let mut encodings = [format!("{prefix}{verb} {index}"), format!("{prefix}{verb}_{index}")];
    if opcode.form() != Form::Local {
        encodings.reverse();
    }
    let step = value.count_slots();
    let indexes: Vec<u16> = if has_neighbors { (index % step..4).step_by(step.into()).collect() } else { vec![index] };
    let padding = Operand::from_number(if prefix == 'i' { 'f' } else { 'i' }, 0.0);
    let mut parameters = vec![padding; indexes[0].into()];
    if has_neighbors || !is_store {
        let get_initial_value = |&each: &u16| {
            if each == index && !is_store { value } else { Operand::from_number(prefix, f64::from(101 + each)) }
        };
        parameters.extend(indexes.iter().map(get_initial_value));
    }
    let loaded = if is_store { &indexes[..] } else { &[] };
    let loads: String = loaded.iter().map(|index| format!("\n{prefix}load {index}")).collect();
    let [code, equivalent_code] = encodings.map(|encoding| encoding + &loads);
    let probe =
        Probe::new(opcode, is_store.then_some(value).into_iter().collect(), code, &vec![prefix; loaded.len().max(1)]);
    Probe { parameters, ..probe.with_equivalent(equivalent_code) }
}

/// Stores `value` at `index` of an array of two and loads it. The control does the half under test by reflection.
fn build_array_probe(opcode: Opcode, value: Operand, index: i32) -> Probe {
    let letter = char::from(opcode.mnemonic().as_bytes()[0]);
    let (name, descriptor, narrowing) = match letter {
        'b' => ("Byte", "B", "\ni2b"),
        'c' => ("Char", "C", "\ni2c"),
        's' => ("Short", "S", "\ni2s"),
        'i' => ("Int", "I", ""),
        'l' => ("Long", "J", ""),
        'f' => ("Float", "F", ""),
        'd' => ("Double", "D", ""),
        _ => ("", get_descriptor('a'), ""),
    };
    let creation =
        if letter == 'a' { "anewarray java/lang/Object".into() } else { format!("newarray {}", name.to_lowercase()) };
    let (field, push) = (format!("{THIS}/array [{descriptor}"), format_push(value));
    let format_code = |store: &str, load: &str| {
        let element = format!("getstatic {field}\nldc {index}");
        format!("ldc 2\n{creation}\nputstatic {field}\n{element}\n{push}{store}\n{element}\n{load}")
    };
    let (store, load) = (format!("\n{letter}astore"), format!("{letter}aload"));
    let equivalent_code = match opcode >= Iastore {
        true => {
            format_code(&format!("{narrowing}\n{REFLECT_ARRAY}/set{name}(Ljava/lang/Object;I{descriptor})V"), &load)
        }
        false => format_code(&store, &format!("{REFLECT_ARRAY}/get{name}(Ljava/lang/Object;I){descriptor}")),
    };
    Probe::new(opcode, Vec::new(), format_code(&store, &load), &[value.get_prefix()]).with_equivalent(equivalent_code)
}

/// Writes a field of a new object and reads it. The control does the half under test by reflection.
fn build_field_probe(opcode: Opcode) -> Probe {
    let (instance, field) = (format!("{THIS}/instance L{THIS};"), format!("{THIS}/value I"));
    let reflect = format!(
        "ldc Class {THIS}\nldc \"value\"
        invokevirtual java/lang/Class/getDeclaredField(Ljava/lang/String;)Ljava/lang/reflect/Field;
        getstatic {instance}"
    );
    let mut write = format!("getstatic {instance}\nldc -77\nputfield {field}");
    let mut read = format!("getstatic {instance}\ngetfield {field}");
    let creation = format!("new {THIS}\ndup\ninvokespecial {THIS}/<init>()V\nputstatic {instance}");
    let probe = Probe::new(opcode, Vec::new(), format_args!("{creation}\n{write}\n{read}"), &['i']);
    match opcode {
        Putfield => {
            write = format!("{reflect}\nldc -77\ninvokevirtual java/lang/reflect/Field/setInt(Ljava/lang/Object;I)V")
        }
        _ => read = format!("{reflect}\ninvokevirtual java/lang/reflect/Field/getInt(Ljava/lang/Object;)I"),
    }
    let members =
        ".field value I\n.method <init>()V\naload_0\ninvokespecial java/lang/Object/<init>()V\nreturn\n.end method";
    Probe { members: members.into(), ..probe.with_equivalent(format!("{creation}\n{write}\n{read}")) }
}

/// The probes of instructions whose effect depends on more than [`Operation::operands`].
fn build_fixed_probes(opcode: Opcode) -> Vec<Probe> {
    let (string, null) = (Operand::Object(0), Operand::Null);
    let build_length_probes = |creation: &str, equivalent_code: &str| {
        let build_probe = |length| {
            let probe = Probe::new(opcode, vec![Operand::Int(length)], format_args!("{creation}\narraylength"), &['i']);
            probe.with_equivalent(equivalent_code)
        };
        vec![build_probe(3), build_probe(-1)]
    };
    match opcode {
        Nop => vec![Probe::new(opcode, vec![Operand::Int(-77)], opcode, &['i'])],
        Goto | GotoW | Jsr | JsrW => vec![build_branch_probe(opcode, Vec::new())],
        Ret => {
            let format_code = |last: &str| {
                format!("jsr subroutine\n{}subroutine:\nastore 0\n{last}\nend:", format_target("returned"))
            };
            // The subroutine of the control never returns.
            let equivalent_code = format_code(&format_marker("returned")).replace("\nend:", "");
            vec![Probe::new(opcode, Vec::new(), format_code("ret 0"), &[]).with_equivalent(equivalent_code)]
        }
        Wide => {
            let probe =
                Probe::new(opcode, Vec::new(), "wide iinc 1 -7\nwide iload 1\nwide istore 0\nwide iload 0", &['i']);
            let parameters = vec![Operand::Int(1), Operand::Int(20)];
            vec![Probe { parameters, ..probe.with_equivalent("iinc 1 -7\niload 1\nistore 0\niload 0") }]
        }
        Ireturn => ["Z", "B", "C", "S"].map(|result| build_return_probe(opcode, Operand::Int(99202), result)).into(),
        Putstatic => {
            let read = format!("{OUT}\ngetstatic {THIS}/constant I\n{}", format_println('i'));
            let code = format!("putstatic {THIS}/result I\n{}", read.replace("constant", "result"));
            let probe = Probe::new(opcode, vec![Operand::Int(-77)], code, &[]).with_equivalent(read);
            vec![Probe { members: ".field static constant I = -77".into(), ..probe }]
        }
        Getfield | Putfield => vec![build_field_probe(opcode)],
        Newarray => build_length_probes("newarray int", "multianewarray [I 1\narraylength"),
        Anewarray => build_length_probes("anewarray java/lang/String", "newarray int\narraylength"),
        Multianewarray => build_length_probes("ldc 2\nmultianewarray [[I 2", "anewarray [I\narraylength"),
        Arraylength => build_length_probes(
            "newarray int",
            &format!("newarray int\n{REFLECT_ARRAY}/getLength(Ljava/lang/Object;)I"),
        ),
        Athrow => vec![Probe::new(
            opcode,
            Vec::new(),
            format_args!("getstatic {THIS}/unset Ljava/lang/Throwable;\nathrow"),
            &[],
        )],
        Checkcast | Instanceof => {
            let result_type = if opcode == Checkcast { 'a' } else { 'i' };
            let tests = [(string, "java/lang/String"), (string, "java/io/Serializable"), (string, "[I"), (null, "[I")];
            tests
                .map(|(value, class)| Probe::new(opcode, vec![value], format_args!("{opcode} {class}"), &[result_type]))
                .into()
        }
        Monitorenter | Monitorexit => {
            // The two opcodes lock different objects, because a JVM need not release a monitor on return.
            let code = format!("{opcode}\n{}", format_marker("completed"));
            [Operand::Object(opcode as u8), null].map(|value| Probe::new(opcode, vec![value], &code, &[])).into()
        }
        _ if is_in(opcode, Iaload, Saload) => {
            let prefix = get_type_prefix(opcode);
            let value = Operand::from_number(prefix, if prefix == 'i' { 99201.0 } else { -77.5 });
            vec![build_array_probe(opcode, value, 1)]
        }
        _ => Vec::new(),
    }
}
