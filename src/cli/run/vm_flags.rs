//! HotSpot's `-XX:` flags. Each is implemented, refused, reported as having no effect, or known to be only tuning.

use std::str::FromStr;

use anyhow::{Context, bail, ensure};
use refjvm::machine::{Options, physical_memory};

use crate::cli::output;

const UNIMPLEMENTED_FLAGS: &str = include_str!("vm_flags.txt");
const DEFAULT_STACK_SIZE: usize = 1 << 20;
/// HotSpot's default `MaxHeapSize` before it considers the host's memory.
const BASE_HEAP_SIZE: usize = 130_862_280;

/// The flags that determine the maximum heap size together, whatever their order.
#[derive(Default)]
pub struct HeapFlags {
    max_size: Option<usize>,
    initial_size: usize,
    ergonomic_limit: Option<usize>,
    memory_size: Option<usize>,
    max_percentage: Option<f64>,
    min_percentage: Option<f64>,
}

impl HeapFlags {
    /// Returns the maximum heap size, which is `default_size` if no flag affects it.
    pub fn compute_max_size(&self, default_size: usize) -> anyhow::Result<usize> {
        if let Some(max_size) = self.max_size {
            let initial_size = self.initial_size;
            ensure!(
                initial_size <= max_size,
                "the initial heap size ({initial_size} bytes) is larger than the maximum ({max_size} bytes)"
            );
            return Ok(max_size);
        }
        let mut size = default_size;
        if self.memory_size.is_some() || self.max_percentage.is_some() || self.min_percentage.is_some() {
            let memory_size = self.memory_size.unwrap_or_else(physical_memory) as f64;
            let [large_host_size, small_host_size] =
                [self.max_percentage.unwrap_or(25.0), self.min_percentage.unwrap_or(50.0)]
                    .map(|percentage| (memory_size * percentage / 100.0) as usize);
            size = if small_host_size < BASE_HEAP_SIZE { small_host_size } else { large_host_size.max(BASE_HEAP_SIZE) };
        }
        Ok(size.min(self.ergonomic_limit.unwrap_or(usize::MAX)).max(self.initial_size))
    }
}

#[derive(Default)]
pub struct VmFlags {
    pub heap: HeapFlags,
    /// `-XX:+IgnoreUnrecognizedVMOptions`, which also applies to the options before it.
    pub ignores_unrecognized: bool,
}

impl VmFlags {
    /// Applies `flag`, the text after `-XX:`.
    pub fn apply(&mut self, flag: &str, options: &mut Options) -> anyhow::Result<()> {
        let result = match flag.split_once('=') {
            Some((name, value)) => self.apply_value(name, value, options),
            None if let Some(name) = flag.strip_prefix(['+', '-']) => {
                self.apply_boolean(name, flag.starts_with('+'), options)
            }
            None if flag == "StartFlightRecording" => self.check_unimplemented(flag, ""),
            None if self.ignores_unrecognized => Ok(()),
            None => Err(anyhow::anyhow!("a flag has the form -XX:+NAME, -XX:-NAME or -XX:NAME=VALUE")),
        };
        result.with_context(|| format!("cannot use -XX:{flag}"))
    }

    fn apply_boolean(&self, name: &str, is_enabled: bool, options: &mut Options) -> anyhow::Result<()> {
        match name {
            "BytecodeVerificationLocal" => options.verify_all = is_enabled,
            "DisableExplicitGC" => options.flags.ignores_explicit_gc = is_enabled,
            "ExitOnOutOfMemoryError" => options.flags.exits_on_out_of_memory = is_enabled,
            "IgnoreUnrecognizedVMOptions" => {}
            "ReduceSignalUsage" => options.handles_signals = !is_enabled,
            "ShowCodeDetailsInExceptionMessages" => options.flags.describes_null_pointers = is_enabled,
            "StackTraceInThrowable" => options.flags.records_stack_traces = is_enabled,
            _ => self.check_unimplemented(name, if is_enabled { "+" } else { "-" })?,
        }
        Ok(())
    }

    pub fn apply_value(&mut self, name: &str, value: &str, options: &mut Options) -> anyhow::Result<()> {
        let parse_nonzero_size = || parse_size(value).map(|size| (size > 0).then_some(size));
        match name {
            "MaxHeapSize" => self.heap.max_size = Some(parse_nonzero_size()?.context("the heap size must not be 0")?),
            "InitialHeapSize" | "MinHeapSize" => self.heap.initial_size = parse_size(value)?,
            "ErgoHeapSizeLimit" => self.heap.ergonomic_limit = parse_nonzero_size()?,
            "MaxRAM" => self.heap.memory_size = parse_nonzero_size()?,
            "MaxRAMPercentage" => self.heap.max_percentage = Some(parse_percentage(value)?),
            "MinRAMPercentage" => self.heap.min_percentage = Some(parse_percentage(value)?),
            "MaxRAMFraction" => self.heap.max_percentage = Some(parse_fraction(value)?),
            "MinRAMFraction" => self.heap.min_percentage = Some(parse_fraction(value)?),
            "ThreadStackSize" => set_stack_size(options, parse_size(value)?.saturating_mul(1024)),
            "MaxDirectMemorySize" => {
                options.set_property("sun.nio.MaxDirectMemorySize", parse_size(value)?.to_string())
            }
            "AutoBoxCacheMax" => {
                options.set_property("java.lang.Integer.IntegerCache.high", parse_size(value)?.to_string())
            }
            "ActiveProcessorCount" => {
                options.flags.processor_count = Some(parse_number(value)?).filter(|&count| count > 0)
            }
            "MaxJavaStackTraceDepth" => {
                options.flags.max_stack_trace_depth = parse_nonzero_size()?.unwrap_or(usize::MAX)
            }
            // Some flags take sub-options after a colon, as in `StartFlightRecording:filename=NAME`.
            _ => self.check_unimplemented(name.split(':').next().unwrap_or(name), "")?,
        }
        Ok(())
    }

    /// Looks up a flag in [`UNIMPLEMENTED_FLAGS`]. `sign` is empty unless the flag is boolean.
    fn check_unimplemented(&self, name: &str, sign: &str) -> anyhow::Result<()> {
        let entries = UNIMPLEMENTED_FLAGS.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
        let mut section = "";
        for entry in entries {
            if entry.starts_with('[') {
                section = entry;
            } else if let Some(entry_sign @ ("" | "+" | "-")) = entry.strip_suffix(name) {
                match section {
                    _ if !entry_sign.is_empty() && sign.is_empty() => bail!("write -XX:+{name} or -XX:-{name}"),
                    _ if !entry_sign.is_empty() && entry_sign != sign => {}
                    "[refused]" => bail!("it changes what a program does, and refjvm does not implement it"),
                    "[reported]" => report_no_effect(&format!("-XX:{sign}{name}")),
                    _ => {}
                }
                return Ok(());
            }
        }
        ensure!(self.ignores_unrecognized, "it is not a flag of HotSpot 17, 21 or 25, or not in this form");
        Ok(())
    }
}

pub fn report_no_effect(option: &str) {
    output::note(format_args!("{option} has no effect in refjvm"));
}

/// A `size` of 0 selects the default.
pub fn set_stack_size(options: &mut Options, size: usize) {
    options.stack_size = if size == 0 { DEFAULT_STACK_SIZE } else { size };
}

/// Parses a decimal or hexadecimal number with an optional suffix, such as `64m`.
pub fn parse_size(text: &str) -> anyhow::Result<usize> {
    let lowercase = text.to_ascii_lowercase();
    let mut units = ["k", "m", "g", "t"].into_iter().zip([10, 20, 30, 40]);
    let (digits, shift) =
        units.find_map(|(unit, shift)| Some((lowercase.strip_suffix(unit)?, shift))).unwrap_or((&lowercase, 0));
    let number = digits.strip_prefix("0x").map_or_else(|| digits.parse(), |digits| usize::from_str_radix(digits, 16));
    number
        .ok()
        .and_then(|number| number.checked_mul(1 << shift))
        .with_context(|| format!("{text} is not a size, such as 64m"))
}

fn parse_number<T: FromStr>(text: &str) -> anyhow::Result<T> {
    text.parse().ok().with_context(|| format!("{text} is not a valid number"))
}

fn parse_percentage(text: &str) -> anyhow::Result<f64> {
    let percentage = parse_number(text)?;
    ensure!((0.0..=100.0).contains(&percentage), "{text} is not a percentage from 0 to 100");
    Ok(percentage)
}

/// Parses the denominator of a fraction, and returns the fraction as a percentage.
fn parse_fraction(text: &str) -> anyhow::Result<f64> {
    Ok(100.0 / f64::from(parse_number::<std::num::NonZeroU32>(text)?.get()))
}
