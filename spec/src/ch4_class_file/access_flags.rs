//! The flags of classes (§4.1), fields (§4.5), methods (§4.6) and the attributes that have some.

use super::items::{Fixed, Item, TooLong};

bitflags::bitflags! {
    /// An `access_flags` item. Some bits have several names, and mean what the item's place says. Unassigned bits
    /// are kept.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct AccessFlags: u16 {
        const PUBLIC = 0x0001;
        const PRIVATE = 0x0002;
        const PROTECTED = 0x0004;
        const STATIC = 0x0008;
        const FINAL = 0x0010;
        const SUPER = 0x0020;
        const SYNCHRONIZED = 0x0020;
        const OPEN = 0x0020;
        const TRANSITIVE = 0x0020;
        const VOLATILE = 0x0040;
        const BRIDGE = 0x0040;
        const STATIC_PHASE = 0x0040;
        const TRANSIENT = 0x0080;
        const VARARGS = 0x0080;
        const NATIVE = 0x0100;
        const INTERFACE = 0x0200;
        const ABSTRACT = 0x0400;
        const STRICT = 0x0800;
        const SYNTHETIC = 0x1000;
        const ANNOTATION = 0x2000;
        const ENUM = 0x4000;
        const MODULE = 0x8000;
        const MANDATED = 0x8000;
    }
}

impl Item<'_> for AccessFlags {
    #[inline]
    fn read(input: &mut &[u8]) -> Option<Self> {
        u16::read(input).map(AccessFlags::from_bits_retain)
    }

    fn write(&self, out: &mut Vec<u8>) -> Result<(), TooLong> {
        self.bits().write(out)
    }
}

impl Fixed for AccessFlags {
    const SIZE: usize = u16::SIZE;
}

/// The bits that each table of flags assigns.
impl AccessFlags {
    /// Table 4.1-B.
    pub const OF_CLASS: AccessFlags = AccessFlags::from_bits_retain(0xf631);
    /// Table 4.5-A.
    pub const OF_FIELD: AccessFlags = AccessFlags::from_bits_retain(0x50df);
    /// Table 4.6-A. `STRICT` is assigned only in major versions 46 to 60.
    pub const OF_METHOD: AccessFlags = AccessFlags::from_bits_retain(0x1dff);
    /// Table 4.7.6-A.
    pub const OF_INNER_CLASS: AccessFlags = AccessFlags::from_bits_retain(0x761f);
}
