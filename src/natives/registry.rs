//! Binding Rust functions to methods (§5.6).
//!
//! A native is a function of the machine and then the method's arguments, the receiver first. Its Rust types must
//! agree with the descriptor, which tells overloads and releases apart. A [`Reference`] parameter refuses null with a
//! `NullPointerException`; an `Option<Reference>` takes it.

use refjvm_spec::ch2_structure::{Completion, Computational, Kind, Reference, Type};
use refjvm_spec::ch4_class_file::AccessFlags;
use refjvm_spec::ch5_linking::Declared;
use rustc_hash::FxHashMap;

use crate::machine::Vm;

type Code = dyn Fn(&mut Vm, usize) -> Completion<u64> + Send + Sync;

pub struct Native {
    /// The method's names in different releases, joined by `|`. A name may be followed by the start of its descriptor.
    names: &'static str,
    /// None if it serves any descriptor.
    signature: Option<(Vec<Kind>, Option<Kind>)>,
    /// Whether it takes the place of bytecode.
    pub is_intrinsic: bool,
    /// Whether it never throws, allocates, calls, blocks or looks at the stack.
    pub is_leaf: bool,
    code: Box<Code>,
}

impl Native {
    /// Runs on the arguments that start at the slot `base`.
    #[inline(always)]
    pub fn call(&self, vm: &mut Vm, base: usize) -> Completion<u64> {
        (self.code)(vm, base)
    }

    fn serves(&self, declared: Declared, arguments: &[Kind], result: Option<Type>) -> bool {
        let is_named = |pattern: &str| {
            let (name, descriptor) = pattern.as_bytes().split_at(pattern.find('(').unwrap_or(pattern.len()));
            declared.name() == name && declared.descriptor().starts_with(descriptor)
        };
        (self.is_intrinsic || declared.is(AccessFlags::NATIVE))
            && self
                .signature
                .as_ref()
                .is_none_or(|(takes, gives)| takes == arguments && *gives == result.map(Type::kind))
            && self.names.split('|').any(is_named)
    }
}

#[derive(Default)]
pub struct Registry(FxHashMap<&'static [u8], Vec<Native>>);

/// The natives of one class.
pub struct Natives<'a>(&'a mut Vec<Native>);

impl Registry {
    pub fn class(&mut self, name: &'static str) -> Natives<'_> {
        Natives(self.0.entry(name.as_bytes()).or_default())
    }

    pub fn find(&self, class: &[u8], declared: Declared, arguments: &[Kind], result: Option<Type>) -> Option<&Native> {
        self.0.get(class)?.iter().find(|native| native.serves(declared, arguments, result))
    }
}

impl Natives<'_> {
    pub fn add<Signature>(self, names: &'static str, function: impl Function<Signature>) -> Self {
        self.0.push(function.bind(names));
        self
    }

    /// A native that needs no frame. Only its receiver may be a plain [`Reference`].
    pub fn leaf<Signature>(self, names: &'static str, function: impl Function<Signature>) -> Self {
        self.0.push(Native { is_leaf: true, ..function.bind(names) });
        self
    }

    /// A leaf that takes the place of a native or of bytecode, unless it declines.
    pub fn shortcut<Signature>(self, names: &'static str, function: impl Function<Signature>) -> Self {
        self.0.push(Native { is_intrinsic: true, is_leaf: true, ..function.bind(names) });
        self
    }

    /// Replaces a method that has bytecode.
    pub fn intrinsic<Signature>(self, names: &'static str, function: impl Function<Signature>) -> Self {
        self.0.push(Native { is_intrinsic: true, ..function.bind(names) });
        self
    }

    /// Binds `void` natives that have nothing to do on this machine, such as those that look up JNI field ids.
    pub fn nothing_to_do(self, names: &'static str) -> Self {
        self.any_descriptor(names, |_| Ok(0))
    }

    /// Binds natives that look at no argument, whatever their descriptors.
    pub fn any_descriptor(
        self,
        names: &'static str,
        code: impl Fn(&mut Vm) -> Completion<u64> + Send + Sync + 'static,
    ) -> Self {
        self.0.push(Native {
            names,
            signature: None,
            is_intrinsic: false,
            is_leaf: false,
            code: Box::new(move |vm, _| code(vm)),
        });
        self
    }
}

pub trait Argument: Sized {
    const KIND: Kind;
    /// None for a null that is not welcome.
    fn from_bits(bits: u64) -> Option<Self>;
}

pub trait Returned {
    const KIND: Option<Kind>;
    fn into_bits(self) -> Completion<u64>;
}

macro_rules! values {
    ($($type:ty as $slot:ty, |$in:ident| $from:expr, |$out:ident| $into:expr;)*) => {$(
        impl Argument for $type {
            const KIND: Kind = <$slot as Computational>::KIND;
            #[inline(always)]
            fn from_bits(bits: u64) -> Option<Self> { let $in = <$slot>::from_slot(bits); $from }
        }

        impl Returned for $type {
            const KIND: Option<Kind> = Some(<$slot as Computational>::KIND);
            #[inline(always)]
            fn into_bits(self) -> Completion<u64> { let $out = self; Ok(<$slot>::to_slot($into)) }
        }
    )*};
}

values! {
    bool as i32, |value| Some(value != 0), |value| value.into();
    i32 as i32, |value| Some(value), |value| value;
    i64 as i64, |value| Some(value), |value| value;
    f32 as f32, |value| Some(value), |value| value;
    f64 as f64, |value| Some(value), |value| value;
    Reference as Reference, |value| value.non_null(), |value| value;
    Option<Reference> as Reference, |value| Some(value.non_null()), |value| value.unwrap_or_default();
}

impl Returned for () {
    const KIND: Option<Kind> = None;
    #[inline(always)]
    fn into_bits(self) -> Completion<u64> {
        Ok(0)
    }
}

impl<T: Returned> Returned for Completion<T> {
    const KIND: Option<Kind> = T::KIND;
    #[inline(always)]
    fn into_bits(self) -> Completion<u64> {
        self?.into_bits()
    }
}

pub trait Function<Signature> {
    fn bind(self, names: &'static str) -> Native;
}

macro_rules! functions {
    ($first:ident $($rest:ident)*) => { functions!(@with $first $($rest)*); functions!($($rest)*); };
    () => { functions!(@with); };
    (@with $($argument:ident)*) => {
        impl<Code, Result, $($argument),*> Function<(Result, $($argument,)*)> for Code
        where
            Code: Fn(&mut Vm, $($argument),*) -> Result + Send + Sync + 'static,
            Result: Returned,
            $($argument: Argument,)*
        {
            #[allow(non_snake_case, unused_mut, unused_variables, unused_assignments)]
            fn bind(self, names: &'static str) -> Native {
                let code = move |vm: &mut Vm, mut slot: usize| {
                    $(
                        let Some($argument) = $argument::from_bits(vm.stack.slots[slot]) else {
                            return Err(vm.throw_bare("java/lang/NullPointerException"));
                        };
                        slot += <$argument as Argument>::KIND.category();
                    )*
                    self(vm, $($argument),*).into_bits()
                };
                let signature = Some((vec![$(<$argument as Argument>::KIND),*], Result::KIND));
                Native { names, signature, is_intrinsic: false, is_leaf: false, code: Box::new(code) }
            }
        }
    };
}

functions!(A B C D E F G H I J K);
