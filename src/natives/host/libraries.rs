//! Native libraries, and the JDK's image.

use crate::machine::native_memory::Block;
use crate::natives::prelude::*;

/// The JDK's libraries whose natives this machine has, or which hold only natives that few programs reach.
const BUILT_IN: [&str; 11] =
    ["java", "jimage", "zip", "nio", "net", "extnet", "management", "management_ext", "prefs", "rmi", "verify"];

pub fn register(registry: &mut Registry) {
    registry
        .class("java/lang/System")
        .add("mapLibraryName", |vm: &mut Vm, name: Reference| vm.string(&format!("lib{}.so", vm.text(name))));
    registry
        .class("jdk/internal/loader/NativeLibraries")
        .add("findBuiltinLib", |vm: &mut Vm, file: Reference| {
            let file = vm.text(file);
            let name = file.strip_circumfix("lib", ".so");
            name.filter(|name| BUILT_IN.contains(name)).map(|name| vm.string(name)).transpose()
        })
        .add("load", load)
        .add("load", |vm: &mut Vm, library: Reference, name: Reference, is_built_in: bool, _: bool, must: bool| {
            load(vm, library, name, is_built_in, must)
        })
        .nothing_to_do("unload")
        // No library has symbols.
        .any_descriptor("findEntry0", |_| Ok(0));
    registry.class("jdk/internal/loader/RawNativeLibraries").any_descriptor("load0", |vm| {
        vm.permit("native libraries")?;
        Err(vm.throw("java/lang/UnsatisfiedLinkError", "refjvm does not support the foreign linker or its libraries"))
    });
    registry.class("jdk/internal/loader/NativeLibrary").any_descriptor("findEntry0", |_| Ok(0));
    registry.class("jdk/internal/jimage/NativeImageBuffer").add("getNativeMap", map_image);
}

fn load(vm: &mut Vm, library: Reference, name: Reference, is_built_in: bool, must_load: bool) -> Completion<bool> {
    if is_built_in {
        // Any handle but 0 means that it is loaded.
        vm.set(library, "handle", 1i64);
    } else if must_load {
        vm.permit("native libraries")?;
        let message = format!("{}: refjvm does not support JNI libraries", vm.text(name));
        return Err(vm.throw("java/lang/UnsatisfiedLinkError", message));
    }
    Ok(is_built_in)
}

/// A buffer over the image that the machine has mapped, if `path` names that one.
fn map_image(vm: &mut Vm, path: Reference) -> Completion<Option<Reference>> {
    let image = vm.options.jdk.as_ref().expect("only a JDK has this native").image().clone();
    if image.path() != std::path::Path::new(&vm.text(path)) {
        return Ok(None);
    }
    let size = image.mapping().len();
    let address = vm.native_memory.insert(Block::Image(image)).ok_or_else(|| vm.out_of_memory("Map failed"))?;
    let (descriptor, size) =
        if vm.release() >= 21 { ("(JJ)V", (size as i64).into()) } else { ("(JI)V", (size as i32).into()) };
    vm.construct("java/nio/DirectByteBuffer", descriptor, &[address.into(), size]).map(Some)
}
