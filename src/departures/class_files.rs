//! Departures from chapter 4.

use refjvm_spec::ch4_class_file::format_checking::{
    attribute_tables, class_attributes, code_attribute, constants, header, members, modules, spelling,
};
use refjvm_spec::ch4_class_file::verification::{
    self, inference, layout, map_frames, member_rules, protected_check, static_constraints, subroutines, subtyping,
    type_rules,
};

super::departures! {
    "interface-not-abstract": Waives header::INTERFACE_IS_ABSTRACT, for 45..=49;
        "rules/4.1.j#OldInterfaceNotAbstract", "Accepts an interface without ACC_ABSTRACT.";
    "interface-super": Waives header::INTERFACE_NOT_SUPER, for 45..=48;
        "rules/4.1.j#OldInterfaceSuper", "Accepts an interface with ACC_SUPER.";
    "interface-enum": Accepts header::INTERFACE_NOT_ENUM, for 45..=48;
        "rules/4.1.j#OldInterfaceEnum", "Accepts an interface with ACC_ENUM.";
    "annotation-class": Accepts header::ANNOTATION_IS_INTERFACE, for 45..=48;
        "rules/4.1.j#OldAnnotationClass", "Accepts a class with ACC_ANNOTATION.";
    "early-module-flag": Accepts modules::VERSION, for 45..=52;
        "rules/4.1.j#EarlyModuleFlag", "Ignores ACC_MODULE.";
    "repeated-interface": Enforces header::INTERFACE_LISTED_ONCE;
        "rules/4.1.j#RepeatedInterface", "Refuses a class that lists an interface twice.";

    "java-identifiers": Enforces spelling::JAVA_IDENTIFIER, for 45..=48;
        "rules/4.2.j#NotAnIdentifier", "Refuses a name that is not a Java identifier, such as a-b.";
    "long-method-reference": Waives constants::REFERENCE_PARAMETERS;
        "rules/4.2.j#LongReference", "Accepts a reference to a method whose arguments fill more than 255 slots.";

    "special-descriptor": Enforces constants::SPECIAL_DESCRIPTOR, in 17..=17;
        "rules/4.4.j#InterfaceInitResult", "Refuses any NameAndType of an initialization method that has the wrong descriptor.";
    "overlong-utf8": Waives constants::UTF8_SHORTEST, for 45..=47;
        "rules/4.4.j#OldOverlong", "Accepts a character encoded in more bytes than it needs.";
    "interface-handle-to-init": Waives constants::HANDLE_INTERFACE_NAME;
        "rules/4.4.j#InterfaceHandleToInit", "Accepts a handle to <clinit>, and an invokeInterface handle to <init>.";

    "interface-enum-field": Accepts members::INTERFACE_FIELD_NOT_ENUM, for 45..=48;
        "rules/4.5.j#OldInterfaceEnumField", "Accepts a field of an interface with ACC_ENUM.";
    "interface-method-modifiers": Waives members::INTERFACE_METHOD_MODIFIERS, for 45..=48;
        "rules/4.5.j#OldProtectedInterfaceMethod", "Accepts a public method of an interface that is also protected or synchronized.";
    "interface-method-access": Waives members::INTERFACE_METHOD_ACCESS, for 45..=48;
        "rules/4.5.j#OldPublicPrivateInterfaceMethod", "Accepts a public method of an interface that is also private.";
    "abstract-synchronized": Waives members::ABSTRACT_NOT_SYNCHRONIZED, for 45..=48;
        "rules/4.5.j#OldAbstractSynchronized", "Accepts an abstract synchronized method.";
    "abstract-strict": Waives members::ABSTRACT_NOT_STRICT, for 46..=48;
        "rules/4.5.j#OldAbstractStrict", "Accepts an abstract strictfp method.";
    "bridge-constructor": Accepts members::INIT_NOT_BRIDGE, for 45..=48;
        "rules/4.5.j#OldBridgeInit", "Accepts a constructor with ACC_BRIDGE.";

    "repeated-metadata": Enforces attribute_tables::AT_MOST_ONE_METADATA, for 49..=u16::MAX;
        "rules/4.7.j#TwoAnnotationTables", "Refuses a repeated attribute that a JVM may ignore.";
    "early-attribute": Enforces attribute_tables::EARLY_ATTRIBUTE, for 45..=51;
        "rules/4.7.j#EarlyParameters", "Checks three kinds of attribute in class files that are too old to have them.";
    "array-outer-class": Enforces class_attributes::OUTER_NOT_ARRAY;
        "rules/4.7.j#ArrayOuter", "Refuses an InnerClasses entry whose outer class is an array.";
    "anonymous-outer-class": Accepts class_attributes::ANONYMOUS_HAS_NO_OUTER, for 51..=u16::MAX;
        "rules/4.7.j#AnonymousOuter", "Accepts an InnerClasses entry with an outer class and no name.";
    "repeated-inner-class": Enforces class_attributes::INNER_ENTRY_ONCE, for 49..=u16::MAX;
        "rules/4.7.j#RepeatedInner", "Refuses an InnerClasses entry that is given twice.";
    "inner-class-flags": Enforces class_attributes::INNER_FLAGS;
        "rules/4.7.j#InnerFlags", "Applies the rules for a class's flags to those in InnerClasses.";
    "inner-classes-extra-bytes": Waives attribute_tables::INNER_EXTRA_BYTES, for 45..=48;
        "rules/4.7.j#OldInnerExtraBytes", "Accepts an InnerClasses attribute with bytes after its last entry.";
    "inner-module-flag": Enforces class_attributes::INNER_NOT_MODULE, for 53..=u16::MAX;
        "rules/4.7.j#InnerModule", "Takes a class for a module if an InnerClasses entry has the bit of ACC_MODULE.";
    "repeated-local-variable": Accepts code_attribute::VARIABLE_ONCE, for 45..=48;
        "rules/4.7-code.j#OldRepeatedVariable", "Accepts a LocalVariableTable entry that is given twice.";
    "local-variable-offsets": Accepts layout::VARIABLE_OFFSETS, for 45..=50;
        "rules/4.7-code.j#OldVariableOffsets", "Accepts a local variable whose range splits an instruction.";
    "generic-variable-offsets": Accepts layout::TYPED_OFFSETS, for 49..=u16::MAX;
        "rules/4.7-code.j#TypedOffsets", "Accepts a LocalVariableTypeTable entry whose range splits an instruction.";
    "repeated-generic-variable": Accepts code_attribute::TYPED_ONCE_ALONE, for 49..=u16::MAX;
        "rules/4.7-code.j#RepeatedTypedAlone", "Accepts a LocalVariableTypeTable entry that is given twice, in a method with no LocalVariableTable.";
    "own-outer-class": Enforces class_attributes::INNER_NOT_OWN_OUTER;
        "rules/4.7.j#OwnOuter", "Refuses an inner class that is its own outer class.";
    "line-beyond-code": Enforces code_attribute::LINE_START;
        "rules/4.7-code.j#LineBeyondCode", "Refuses a line that starts beyond the code.";
    "repeated-variable-entry": Enforces code_attribute::VARIABLE_ONCE, for 49..=u16::MAX;
        "rules/4.7-code.j#RepeatedVariable", "Refuses a LocalVariableTable entry that is given twice.";
    "variable-beyond-code": Enforces code_attribute::VARIABLE_RANGE;
        "rules/4.7-code.j#VariableBeyondCode", "Refuses a local variable whose range exceeds the code.";
    "variable-beyond-frame": Enforces code_attribute::VARIABLE_INDEX;
        "rules/4.7-code.j#VariableIndex", "Refuses a local variable beyond max_locals.";
    "variable-splits-instruction": Enforces layout::VARIABLE_OFFSETS, for 51..=u16::MAX;
        "rules/4.7-code.j#VariableOffsets", "Refuses a local variable whose range splits an instruction.";
    "repeated-generic-entry": Enforces code_attribute::TYPED_ONCE, for 49..=u16::MAX;
        "rules/4.7-code.j#RepeatedTyped", "Refuses a LocalVariableTypeTable entry that is given twice, in a method with a LocalVariableTable.";
    "generic-beyond-code": Enforces code_attribute::TYPED_RANGE, for 49..=u16::MAX;
        "rules/4.7-code.j#TypedBeyondCode", "Refuses a generic variable whose range exceeds the code.";
    "generic-beyond-frame": Enforces code_attribute::TYPED_INDEX, for 49..=u16::MAX;
        "rules/4.7-code.j#TypedIndex", "Refuses a generic variable beyond max_locals.";
    "lone-generic-variable": Enforces code_attribute::TYPED_HAS_TWIN, for 49..=u16::MAX;
        "rules/4.7-code.j#TypedWithoutTwin", "Refuses a LocalVariableTypeTable entry that the LocalVariableTable lacks.";
    "empty-stack-map": Accepts map_frames::NOT_EMPTY, for 50..=u16::MAX;
        "rules/4.7-code.j#EmptyMap", "Ignores a StackMapTable of no bytes.";
    "stack-map-extra-bytes": Enforces map_frames::NO_EXTRA_BYTES, for 50..=u16::MAX;
        "rules/4.7-code.j#MapExtraBytes", "Refuses a StackMapTable with bytes after its last frame.";
    "stack-map-bytes-without-frames": Enforces map_frames::NOTHING_AFTER_COUNT, in 17..=21, for 50..=u16::MAX;
        "rules/4.7-code.j#BytesWithoutFrames", "Refuses a StackMapTable with bytes after a count of zero.";

    "switch-padding": Enforces static_constraints::PADDING_IS_ZERO, for 45..=50;
        "rules/4.9.j#OldSwitchPadding", "Refuses a switch whose padding is not zero.";
    "uninitialized-at-jsr": Waives subroutines::NOTHING_UNINITIALIZED, for 45..=50;
        "rules/4.10.2.j#UninitializedAtJsr", "Accepts a jsr while an object is uninitialized, and makes the object unusable.";
    "uninitialized-use": Enforces type_rules::USES_INITIALIZED, for 45..=50;
        "rules/4.10.2.j#LocksUninitialized", "Refuses, in type inference, to compare or lock an uninitialized object.";
    "uninitialized-this-stored": Accepts member_rules::THIS_NOT_STORED, for 45..=50;
        "rules/4.10.2.j#StoresThis", "Lets a constructor, in type inference, store the uninitialized this in a field of its own class.";
    "reference-array-as-interface": Enforces subtyping::REFERENCES_AS_INTERFACE, for 45..=50;
        "rules/4.10.2.j#StringsAsRunnable", "Refuses, in type inference, an array of references as an interface, though not one of a primitive type.";
    "handler-at-start": Enforces inference::HANDLER_NOT_AT_START, for 45..=50;
        "rules/4.10.2.j#HandlerAtStart", "Refuses, in type inference, a handler at offset 0, as a fault of format.";
    "old-invokespecial-interface": Enforces member_rules::OLD_SPECIAL_CLASS, for 45..=50;
        "rules/4.10.2.j#SpecialOfInterface", "Refuses, in type inference, an invokespecial that names a direct superinterface.";
    "merge-loads-class": Enforces subtyping::LOADS_TO_MERGE, for 45..=50;
        "rules/4.10.2.j#MergesMissingWithObject", "Loads a class in order to merge it with Object or an array.";
    "endless-recursive-jsr": Enforces subroutines::NO_ENDLESS_RECURSION, for 45..=50;
        "rules/4.10.2.j#EndlessRecursiveJsr", "Refuses a recursive jsr even if it is never returned to.";

    "failover-after-50.0": Waives verification::FAILOVER_VERSION, for 50..=50;
        "rules/4.10.1.j#LateFailover", "Fails over to type inference at any minor version of 50.";
    "no-failover-for-unreadable-map": Enforces verification::FAILOVER_NEEDS_MAP, for 50..=50;
        "rules/4.10.1.j#FailoverWithUnreadableMap", "Does not fail over if the StackMapTable cannot be read, though it does for any other failure.";
    "object-needs-no-loading": Accepts subtyping::LOADS_FOR_OBJECT, for 50..=u16::MAX;
        "rules/4.10.1.j#MissingAsObject", "Assigns a class to Object without loading it.";
    "new-again": Waives type_rules::NEW_IS_FRESH, for 50..=u16::MAX;
        "rules/4.10.1.j#NewTwice", "Accepts a new whose earlier object is still on the stack, uninitialized.";
    "field-of-array": Enforces member_rules::FIELD_OF_CLASS, for 50..=u16::MAX;
        "rules/4.10.1.j#FieldOfArray", "Refuses at verification a getfield or putfield that names an array type.";
    "array-clone": Accepts protected_check::ARRAY_CLONE;
        "rules/4.10.1.j#ArrayClone", "Accepts Object.clone invoked on an array.";
    "protected-in-interface": Enforces protected_check::INTERFACE_TARGET;
        "rules/4.10.1.j#ProtectedInInterface", "Refuses an interface that uses a protected method of Object on an Object.";
    "invokespecial-class-as-interface": Enforces member_rules::SPECIAL_CLASS_AS_INTERFACE, in 17..=21, for 52..=u16::MAX;
        "rules/4.10.1.j#SpecialClassAsInterface", "Refuses at verification an invokespecial whose InterfaceMethodref names an indirect superclass.";
    "invokespecial-any-interface": Waives member_rules::SPECIAL_INTERFACE_AS_CLASS, in 17..=21, for 50..=u16::MAX;
        "rules/4.10.1.j#SpecialInterfaceAsClass", "Verifies an invokespecial whose Methodref names any interface.";
}
