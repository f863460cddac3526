//! §5.2, §5.7: starting the class library through its own code, running `main`, and ending.

use refjvm_spec::ch2_structure::runtime::Heap;
use refjvm_spec::ch2_structure::{Abrupt, Completion, Reference, Value};
use refjvm_spec::ch4_class_file::{AccessFlags, modified_utf8, names};
use refjvm_spec::ch5_linking::initialization::initialize;
use refjvm_spec::ch5_linking::{Class, loading, termination};

use crate::machine::supervision::Launch;
use crate::machine::threads::Awaited;
use crate::machine::{Ending, Entry, MainFailure, Vm};

const SYSTEM: &str = "java/lang/System";
const LAUNCHER_HELPER: &str = "sun/launcher/LauncherHelper";
const THREAD_GROUP: &str = "java/lang/ThreadGroup";
const MAX_PRIORITY: i32 = 10;

/// The body of the first thread.
pub fn main_thread(vm: &mut Vm) {
    let ending = match vm.boot_or_restore(Vm::boot).and_then(|()| vm.run_to_end()) {
        Ok(status) => Ending::Exit(status),
        Err(Abrupt::Halt) => return,
        Err(Abrupt::Throw(exception)) => {
            let chain = std::iter::successors(Some(exception), |&effect| {
                vm.get::<Reference>(effect, "cause").non_null().filter(|&cause| cause != effect)
            });
            let causes: Vec<_> = chain.take(8).map(|throwable| vm.describe_throwable(throwable)).collect();
            Ending::Fatal(format!("the class library cannot start: {}", causes.join("; caused by ")))
        }
    };
    vm.stop(ending);
}

impl Vm {
    fn boot(&mut self) -> Completion {
        self.load_string_class()?;
        for class in ["java/lang/String", SYSTEM, "java/lang/Class"] {
            self.initialized_class(class)?;
        }
        let constants = "jdk/internal/misc/UnsafeConstants";
        self.set_static(constants, "ADDRESS_SIZE0", size_of::<u64>() as i32)?;
        self.set_static(constants, "PAGE_SIZE", rustix::param::page_size() as i32)?;
        self.set_static(constants, "UNALIGNED_ACCESS", i8::from(true))?;

        let system_group = self.construct(THREAD_GROUP, "()V", &[])?;
        let (parent, name) = (system_group.into(), self.string("main")?.into());
        let group = if self.release() < 25 {
            let descriptor = "(Ljava/lang/Void;Ljava/lang/ThreadGroup;Ljava/lang/String;)V";
            self.construct(THREAD_GROUP, descriptor, &[Reference::NULL.into(), parent, name])?
        } else {
            let descriptor = "(Ljava/lang/ThreadGroup;Ljava/lang/String;IZ)V";
            self.construct(THREAD_GROUP, descriptor, &[parent, name, MAX_PRIORITY.into(), 0.into()])?
        };
        self.library.main_group = group;
        self.attach_thread(group, "main")?;
        self.library.can_throw = true;

        // Their initializers hand the rest of the library access that it takes for granted.
        for class in ["java/lang/Module", "java/lang/reflect/Method", "java/lang/ref/Finalizer"] {
            self.initialized_class(class)?;
        }
        self.call_static::<i32>(SYSTEM, "initPhase1()V", &[])?;
        self.initialized_class("java/lang/StackOverflowError")?;
        let out_of_memory = self.initialized_class("java/lang/OutOfMemoryError")?;
        self.library.last_resort_error = self.instance(out_of_memory)?;

        // From JDK 21, reflection on fields takes this for granted. Their initializers form cycles, which come out
        // right in this order.
        for class in
            ["java/lang/invoke/MethodHandle", "java/lang/invoke/MemberName", "java/lang/invoke/MethodHandleNatives"]
        {
            self.initialized_class(class)?;
        }

        // It has printed the reason itself.
        if self.call_static::<i32>(SYSTEM, "initPhase2(ZZ)I", &[0.into(), 0.into()])? != 0 {
            return Err(self.stop(Ending::Exit(1)));
        }
        self.call_static::<i32>(SYSTEM, "initPhase3()V", &[])?;
        let loader: Reference =
            self.call_static("java/lang/ClassLoader", "getSystemClassLoader()Ljava/lang/ClassLoader;", &[])?;
        self.library.system_loader = Some(self.loader_of(loader.non_null()));
        Ok(())
    }

    /// Gives the exit status.
    fn run_to_end(&mut self) -> Completion<i32> {
        self.stack.pins.clear();
        let outcome = if self.options.supervision.is_some() { self.load_and_invoke_main() } else { self.run_main() };
        let failure = self.describe_main_failure(outcome);
        self.end_thread(outcome)?;

        // A full heap changes neither the exit status nor the wait for other threads.
        self.threads.grant_heap_reserve();
        if self.attach_thread(self.library.main_group, "DestroyJavaVM") == Err(Abrupt::Halt) {
            return Err(Abrupt::Halt);
        }
        let me = self.threads.current.0 as usize;
        while !termination::program_has_ended(
            self.threads.all.iter().filter(|&(key, _)| key != me).map(|(_, other)| other.is_daemon),
        ) {
            self.block(Awaited::ThreadEnd, None)?;
        }
        self.trace_end("only daemons are left, so the shutdown hooks run and the JVM exits");
        self.threads.grant_heap_reserve();
        if self.call_static::<i32>("java/lang/Shutdown", "shutdown()V", &[]) == Err(Abrupt::Halt) {
            return Err(Abrupt::Halt);
        }
        self.main_failure = failure;
        Ok(outcome.is_err().into())
    }

    /// Returns how the main thread failed, if `outcome` is an exception.
    pub(super) fn describe_main_failure(&mut self, outcome: Completion) -> Option<MainFailure> {
        let Err(Abrupt::Throw(exception)) = outcome else { return None };
        self.main_failure.take().or_else(|| Some(MainFailure::Uncaught(self.class_name(self.class_of(exception)))))
    }

    /// §5.2 without the JDK's launcher, whose reflection on the initial class is not the JVMS's.
    pub(super) fn load_and_invoke_main(&mut self) -> Completion {
        let (Entry::Class(name), Some(loader)) = (self.options.entry.clone(), self.library.system_loader) else {
            return Err(self.stop(Ending::Unsupported("without a JDK, only a case can be run".into())));
        };
        let class = loading::load(self, loader, &modified_utf8::from_str(&name.replace('.', "/")))?;
        let main = termination::main_method(&self.area, class).map(|main| self.area.method(main));
        let is_traditional = main.is_some_and(|main| {
            main.flags().contains(AccessFlags::PUBLIC | AccessFlags::STATIC) && main.descriptor() != b"()V"
        });
        let constructor =
            self.area.declared_method(class, names::INIT, b"()V").filter(|_| !self.area[class].is_abstract());
        let is_instantiable =
            constructor.is_some_and(|constructor| !self.area.method(constructor).is(AccessFlags::PRIVATE));
        let is_startable = main.is_some_and(|main| main.is_static() || is_instantiable);
        let supervisor = self.get_supervisor().filter(|_| !is_traditional);
        match supervisor.map_or(Launch::Start, |supervisor| supervisor.choose_launch(self, class, is_startable)) {
            Launch::Start => return self.invoke_main(class),
            Launch::RefuseAfterInitialization => initialize(self, class)?,
            Launch::Refuse => {}
        }
        self.main_failure = Some(MainFailure::NotStarted);
        Err(self.throw("java/lang/NoSuchMethodError", "main"))
    }

    fn run_main(&mut self) -> Completion {
        self.print_launcher_preamble()?;
        // The JDK's launcher finds the class, and reports a missing class or `main` and exits.
        let (mode, what) = match self.options.entry.clone() {
            Entry::Class(name) => (1, name),
            Entry::Jar(path) => (2, path),
            Entry::Module(name) => (3, name),
            Entry::SourceFile(_) => (4, self.get_source_launcher().into()),
            Entry::Version { on_stdout } => return self.print_version(on_stdout),
            Entry::FullVersion { on_stdout } => return self.print_full_version(on_stdout),
            Entry::ListModules => return self.call_static::<i32>(LAUNCHER_HELPER, "listModules()V", &[]).map(drop),
            Entry::DescribeModule(name) => {
                let arguments = [self.string(&name)?.into()];
                return self
                    .call_static::<i32>(LAUNCHER_HELPER, "describeModule(Ljava/lang/String;)V", &arguments)
                    .map(drop);
            }
            Entry::ValidateModules => return Ok(()),
        };
        let arguments = [1.into(), mode.into(), self.string(&what)?.into()];
        let signature = "checkAndLoadMain(ZILjava/lang/String;)Ljava/lang/Class;";
        let mirror = self.call_static(LAUNCHER_HELPER, signature, &arguments)?;
        let class = self.class_of_mirror(mirror).expect("the launcher gives a class");
        if self.options.launcher.is_dry_run { Ok(()) } else { self.invoke_main(class) }
    }

    /// Returns the module and main class that run an [`Entry::SourceFile`].
    pub fn get_source_launcher(&self) -> &'static str {
        match self.release() {
            ..22 => "jdk.compiler/com.sun.tools.javac.launcher.Main",
            22.. => "jdk.compiler/com.sun.tools.javac.launcher.SourceLauncher",
        }
    }

    /// Prints what `-XshowSettings` and `-showversion` request.
    fn print_launcher_preamble(&mut self) -> Completion {
        if let Some(option) = self.options.launcher.settings_option.clone() {
            let [max_heap, stack_size] = [self.options.max_heap, self.options.stack_size].map(|size| size as i64);
            let arguments = [1.into(), self.string(&option)?.into(), 0i64.into(), max_heap.into(), stack_size.into()];
            self.call_static::<i32>(LAUNCHER_HELPER, "showSettings(ZLjava/lang/String;JJJ)V", &arguments)?;
        }
        match self.options.launcher.version_on_stdout {
            Some(on_stdout) if !matches!(self.options.entry, Entry::Version { .. }) => self.print_version(on_stdout),
            _ => Ok(()),
        }
    }

    fn print_version(&mut self, on_stdout: bool) -> Completion {
        self.call_static::<i32>("java/lang/VersionProps", "print(Z)V", &[i32::from(!on_stdout).into()]).map(drop)
    }

    fn print_full_version(&mut self, on_stdout: bool) -> Completion {
        let key = self.string("java.runtime.version")?;
        let version = self.call_static(SYSTEM, "getProperty(Ljava/lang/String;)Ljava/lang/String;", &[key.into()])?;
        let version = self.text(version);
        let line =
            if on_stdout { format!("openjdk {version}\n") } else { format!("openjdk full version \"{version}\"\n") };
        self.write_standard_stream(!on_stdout, line.as_bytes());
        Ok(())
    }

    pub(super) fn invoke_main(&mut self, class: Class) -> Completion {
        initialize(self, class)?;

        let main = termination::main_method(&self.area, class)
            .ok_or_else(|| self.throw("java/lang/NoSuchMethodError", "main"))?;
        let mut arguments: Vec<Value> = Vec::new();
        if !self.area.method(main).is_static() {
            let instance = self.instance(class)?;
            self.run_constructor(instance, "()V", &[])?;
            arguments.push(instance.into());
        }
        if self.area.method(main).descriptor() != b"()V" {
            let mut words: Vec<_> =
                self.options.arguments.iter().map(|word| word.to_string_lossy().into_owned()).collect();
            if let Entry::SourceFile(path) = &self.options.entry {
                words.insert(0, path.clone());
            }
            arguments.push(self.string_array(words)?.into());
        }
        self.call(main, &arguments).map(drop)
    }
}
