//! Code that leaves one more value on the stack.

use refjvm_spec::ch4_class_file::FieldType;

use super::{Type, Writer};
use crate::generate::dice::Dice;

const INTS: [i32; 16] = [0, 1, -1, 2, 3, 4, 5, 31, 32, 64, 127, -129, 0x8000, 0x100_0001, i32::MAX, i32::MIN];
const LONGS: [i64; 10] = [0, 1, -1, 63, 1 << 31, 1 << 32, (1 << 53) + 1, (1 << 60) + (1 << 36) + 1, i64::MAX, i64::MIN];
const REALS: [&str; 14] = [
    "0.0",
    "1.0",
    "2.0",
    "-0.0",
    "0.1",
    "-2.5",
    "NaN",
    "Infinity",
    "-Infinity",
    "2147483648.0",
    "-9.3e18",
    "1.4e-45",
    "3.4e38",
    "255.5",
];
const EXTREME_DOUBLES: [&str; 4] =
    ["4.9e-324", "1.7976931348623157e308", "2.2250738585072014e-308", "3.4028235677973366e38"];

impl Writer<'_, '_> {
    /// A value that is assignable to `of`, from operations nested at most `depth` deep.
    pub(super) fn value(&mut self, of: Type, depth: usize) {
        if depth == 0 || self.budget == 0 {
            let variable = self.u.pick_from(self.variables.iter().filter(|variable| variable.1 == of).copied());
            return match variable.filter(|_| self.u.one_in(2)) {
                Some((slot, _)) => self.access("load", of, slot),
                None => self.constant(of),
            };
        }
        self.budget -= 1;
        let depth = depth - 1;
        match self.u.below(16) {
            0 => return self.value(of, 0),
            1 => self.array_component(of, depth),
            2 => self.field_value(of, depth),
            3 => self.call(of, depth),
            4 => self.conditional(of, depth),
            _ if of.prefix() == 'a' => self.reference(of, depth),
            5..8 if of == Type::INT => self.int_of_others(depth),
            5..9 => self.conversion(of, depth),
            _ => self.arithmetic(of, depth),
        }
        self.show(of);
    }

    pub(super) fn constant(&mut self, of: Type) {
        let load = if self.u.one_in(8) { "ldc_w" } else { "ldc" };
        match of.prefix() {
            'i' => {
                let value = if self.u.one_in(8) { self.u.arbitrary().unwrap_or(0) } else { self.u.pick(&INTS) };
                self.int(value, load);
            }
            'l' => match if self.u.one_in(8) { self.u.arbitrary().unwrap_or(0) } else { self.u.pick(&LONGS) } {
                small @ (0 | 1) => self.op(format_args!("lconst_{small}")),
                value => self.op(format_args!("ldc2_w Long {value}")),
            },
            'f' => match self.u.below(REALS.len()) {
                small @ 0..3 => self.op(format_args!("fconst_{small}")),
                at => self.op(format_args!("{load} Float {}", REALS[at])),
            },
            'd' => match self.u.below(REALS.len() + EXTREME_DOUBLES.len()) {
                small @ 0..2 => self.op(format_args!("dconst_{small}")),
                at => self.op(format_args!("ldc2_w Double {}", [&REALS[..], &EXTREME_DOUBLES].concat()[at])),
            },
            _ if self.u.one_in(16) => self.op("aconst_null"),
            _ => self.create(of, 0),
        }
    }

    pub(super) fn int(&mut self, value: i32, load: &str) {
        match value {
            -1 => self.op("iconst_m1"),
            0..=5 => self.op(format_args!("iconst_{value}")),
            -128..=127 => self.op(format_args!("bipush {value}")),
            -32768..=32767 => self.op(format_args!("sipush {value}")),
            _ => self.op(format_args!("{load} {value}")),
        }
    }

    /// An index or a length, which is usually in range.
    pub(super) fn small_int(&mut self, usual: i32) {
        let value = if self.u.one_in(12) { self.u.pick(&[0, -1, 2, 3]) } else { usual };
        self.int(value, "ldc");
    }

    fn create(&mut self, of: Type, depth: usize) {
        let class = of.concrete_subtype(self.u);
        let Some(component) = class.component() else {
            if class == Type::STRING {
                return self.op("ldc \"text\"");
            }
            self.op(format_args!("new {}\n    dup", class.class_name()));
            // An argument puts branches and calls between `new` and its constructor.
            let takes_message = depth > 0 && !matches!(class, Type::OWN | Type::OBJECT);
            if takes_message {
                self.conditional(Type::STRING, depth - 1);
            }
            let parameter = if takes_message { Type::STRING.0 } else { "" };
            return self.op(format_args!("invokespecial {}/<init>({parameter})V", class.class_name()));
        };
        self.small_int(2);
        match FieldType::parse(component.0.as_bytes()).and_then(|primitive| primitive.spellings()) {
            Some((_, keyword)) => self.op(format_args!("newarray {keyword}")),
            None if component.component().is_some() && !self.u.one_in(3) => {
                self.small_int(2);
                self.op(format_args!("multianewarray {class} 2"));
            }
            None if self.u.one_in(6) => self.op(format_args!("multianewarray {class} 1")),
            None => self.op(format_args!("anewarray {}", component.class_name())),
        }
    }

    fn reference(&mut self, of: Type, depth: usize) {
        match self.u.below(4) {
            0 => {
                let source = if self.u.one_in(3) { Type::OBJECT } else { of };
                self.value(source, depth);
                self.op(format_args!("checkcast {}", of.class_name()));
            }
            1 if of == Type::OBJECT && self.version >= 49 => {
                let class = Type::any_reference(self.u);
                self.op(format_args!("ldc Class {}", class.class_name()));
            }
            _ => self.create(of, depth),
        }
    }

    fn arithmetic(&mut self, of: Type, depth: usize) {
        const NAMES: [&str; 12] = ["add", "sub", "mul", "div", "rem", "neg", "and", "or", "xor", "shl", "shr", "ushr"];
        let name = self.u.pick(if matches!(of, Type::INT | Type::LONG) { &NAMES } else { &NAMES[..6] });
        self.value(of, depth);
        match name {
            "neg" => {}
            "shl" | "shr" | "ushr" => self.value(Type::INT, depth),
            _ => self.value(of, depth),
        }
        self.op(format_args!("{}{name}", of.prefix()));
    }

    fn conversion(&mut self, to: Type, depth: usize) {
        let from = self.u.pick(&Type::NUMBERS);
        self.value(from, depth);
        match self.u.pick(&['b', 'c', 's']) {
            _ if from != to => self.op(format_args!("{}2{}", from.prefix(), to.prefix())),
            narrow if to == Type::INT => self.op(format_args!("i2{narrow}")),
            _ => self.op(format_args!("{}neg", to.prefix())),
        }
    }

    fn int_of_others(&mut self, depth: usize) {
        match self.u.below(6) {
            0 => {
                let array = self.u.pick_from(Type::arrays()).unwrap_or(Type("[I"));
                self.value(array, depth);
                self.op("arraylength");
            }
            1 | 2 => {
                let (source, tested) = (Type::any_reference(self.u), Type::any_reference(self.u));
                self.value(source, depth);
                self.op(format_args!("instanceof {}", tested.class_name()));
            }
            _ => {
                let (of, name) =
                    self.u.pick(&[("J", "lcmp"), ("F", "fcmpl"), ("F", "fcmpg"), ("D", "dcmpl"), ("D", "dcmpg")]);
                self.value(Type(of), depth);
                self.value(Type(of), depth);
                self.op(name);
            }
        }
    }

    /// Sometimes stores into the array first, so that what is loaded is not a default.
    fn array_component(&mut self, of: Type, depth: usize) {
        let holds = |array: &Type| array.component().map(Type::widened) == Some(of);
        let Some((array, component)) =
            self.u.pick_from(Type::arrays().filter(holds)).and_then(|array| Some((array, array.component()?)))
        else {
            return self.create(of, depth);
        };
        self.value(array, depth);
        self.small_int(1);
        if !self.u.one_in(4) {
            self.op("dup2");
            self.value(of, depth);
            self.op(format_args!("{}astore", component.array_prefix()));
        }
        self.op(format_args!("{}aload", component.array_prefix()));
    }

    fn field_value(&mut self, of: Type, depth: usize) {
        // Only for `boolean` does the JVMS say what becomes of an `int` that the field's type cannot hold.
        let declared = if of == Type::INT { Type(self.u.pick(&["I", "Z", "B", "C", "S"])) } else { of };
        let is_static = self.u.one_in(2);
        let (field, kind) = (self.field(declared, is_static), if is_static { "static" } else { "field" });
        if !is_static {
            self.value(Type::OWN, depth);
        }
        if !self.u.one_in(4) {
            if !is_static {
                self.op("dup");
            }
            self.value(of, depth);
            if matches!(declared.0, "B" | "C" | "S") {
                self.op(format_args!("i2{}", declared.array_prefix()));
            }
            self.op(format_args!("put{kind} {field}"));
        }
        self.op(format_args!("get{kind} {field}"));
    }

    /// Calls a method that returns its last argument, which `ireturn` may narrow.
    fn call(&mut self, of: Type, depth: usize) {
        let result = if of == Type::INT { Type(self.u.pick(&["I", "Z", "B", "C", "S"])) } else { of };
        let (opcode, flag, name) = self.u.pick(&[
            ("invokestatic", "static ", "last"),
            ("invokevirtual", "", "virtualLast"),
            ("invokespecial", "private ", "privateLast"),
        ]);
        let (first, has_receiver) = (Type::any(self.u), opcode != "invokestatic");
        let (method, prefix) = (format!("{name}({first}{of}){result}"), of.prefix());
        let slot = u16::from(has_receiver) + first.slots();
        self.support
            .insert(format!(".method {flag}{method}\n    {prefix}load_{slot}\n    {prefix}return\n.end method\n"));
        if has_receiver {
            self.value(Type::OWN, depth);
        }
        self.value(first, 0);
        self.value(of, depth);
        self.op(format_args!("{opcode} T/{method}"));
    }

    fn conditional(&mut self, of: Type, depth: usize) {
        let (otherwise, end) = (self.label(), self.label());
        self.jump_if(&otherwise, depth);
        self.value(of, depth);
        self.jump(&end);
        self.bind(&otherwise);
        self.value(of, depth);
        self.bind(&end);
    }

    pub(super) fn jump(&mut self, target: &str) {
        let opcode = if self.u.one_in(8) { "goto_w" } else { "goto" };
        self.op(format_args!("{opcode} {target}"));
    }

    pub(super) fn jump_if(&mut self, target: &str, depth: usize) {
        let relation = self.u.pick(&["eq", "ne", "lt", "ge", "gt", "le"]);
        let (operand, count, opcode) = match self.u.below(6) {
            0 | 1 => (Type::INT, 1, format!("if{relation}")),
            2 | 3 => (Type::INT, 2, format!("if_icmp{relation}")),
            4 => (Type::any_reference(self.u), 1, self.u.pick(&["ifnull", "ifnonnull"]).to_owned()),
            _ => (Type::any_reference(self.u), 2, self.u.pick(&["if_acmpeq", "if_acmpne"]).to_owned()),
        };
        (0..count).for_each(|_| self.value(operand, depth));
        self.op(format_args!("{opcode} {target}"));
    }
}
