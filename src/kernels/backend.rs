//! The choice of instruction set.

use std::{
    fmt,
    hash::{Hash, Hasher},
    str::FromStr,
};

#[cfg(target_arch = "aarch64")]
use fearless_simd::aarch64::Neon;
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
use fearless_simd::x86::{Avx2, Avx512, Sse4_2};

const NAMES: [&str; 5] = ["scalar", "sse4", "avx2", "avx512", "neon"];

/// An instruction set that this CPU can run. All back ends give the same output.
///
/// The names are `scalar`, `sse4`, `avx2`, `avx512` and `neon`.
///
/// ```
/// let scalar: xlat::Backend = "scalar".parse()?;
/// assert_eq!(scalar.to_string(), "scalar");
/// # Ok::<(), xlat::BackendError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Backend(pub(super) InstructionSet);

/// Each vector variant holds the proof that the CPU has its instructions.
#[derive(Clone, Copy, Debug)]
pub(super) enum InstructionSet {
    Scalar,
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Sse4(Sse4_2),
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Avx2(Avx2),
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Avx512(Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
}

/// Evaluates `$body` with `$simd` bound to the back end's token and its instructions enabled.
/// On the scalar back end the value is `Default::default()`: no progress.
///
/// All that `$body` calls must be `#[inline(always)]`, or it is compiled without them.
macro_rules! vectorized {
    ($backend:expr, |$simd:ident| $body:expr) => {{
        use $crate::kernels::backend::InstructionSet;
        match $backend.0 {
            InstructionSet::Scalar => Default::default(),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            InstructionSet::Sse4($simd) => vectorized!(@enable $simd, $body),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            InstructionSet::Avx2($simd) => vectorized!(@enable $simd, $body),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            InstructionSet::Avx512($simd) => vectorized!(@enable $simd, $body),
            #[cfg(target_arch = "aarch64")]
            InstructionSet::Neon($simd) => vectorized!(@enable $simd, $body),
        }
    }};
    (@enable $simd:ident, $body:expr) => {
        fearless_simd::Simd::vectorize($simd, #[inline(always)] || $body)
    };
}
pub(super) use vectorized;

impl Backend {
    /// The fastest back end, which filters use unless told otherwise.
    ///
    /// ```
    /// println!("running on {}", xlat::Backend::best());
    /// ```
    pub fn best() -> Backend {
        Backend::available().last().unwrap_or(Backend(InstructionSet::Scalar))
    }

    /// Every back end that this CPU can run, slowest first.
    ///
    /// ```
    /// assert!(xlat::Backend::available().any(|backend| backend.to_string() == "scalar"));
    /// ```
    pub fn available() -> impl Iterator<Item = Backend> {
        [
            Some(InstructionSet::Scalar),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            fearless_simd::Level::new().as_sse4_2().map(InstructionSet::Sse4),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            fearless_simd::Level::new().as_avx2().map(InstructionSet::Avx2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            fearless_simd::Level::new().as_avx512().map(InstructionSet::Avx512),
            #[cfg(target_arch = "aarch64")]
            fearless_simd::Level::new().as_neon().map(InstructionSet::Neon),
        ]
        .into_iter()
        .flatten()
        .map(Backend)
    }

    /// Runs scalar code with this back end's instructions enabled, for their wider moves. All that
    /// `work` calls must be `#[inline(always)]`, or it is compiled without them.
    #[inline(always)]
    pub(crate) fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        if let InstructionSet::Scalar = self.0 {
            return work();
        }
        let result: Option<R> = vectorized!(self, |_simd| Some(work()));
        result.expect("a vector back end does the work")
    }

    /// AVX2 in place of AVX-512.
    pub(super) fn without_avx512(self) -> Backend {
        match self.0 {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            InstructionSet::Avx512(simd) => {
                let avx2 = fearless_simd::Simd::level(simd).as_avx2();
                Backend(InstructionSet::Avx2(avx2.expect("AVX-512 includes it")))
            }
            _ => self,
        }
    }

    fn name(self) -> &'static str {
        match self.0 {
            InstructionSet::Scalar => "scalar",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            InstructionSet::Sse4(_) => "sse4",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            InstructionSet::Avx2(_) => "avx2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            InstructionSet::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            InstructionSet::Neon(_) => "neon",
        }
    }
}

impl PartialEq for Backend {
    fn eq(&self, other: &Backend) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Backend {}

impl Hash for Backend {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name().hash(state);
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Backend {
    type Err = BackendError;

    fn from_str(name: &str) -> Result<Backend, BackendError> {
        Backend::available()
            .find(|backend| backend.name() == name)
            .ok_or_else(|| BackendError { name: name.to_owned() })
    }
}

/// A back end that does not exist, or that this CPU lacks.
///
/// ```
/// let error = "mmx".parse::<xlat::Backend>().unwrap_err();
/// assert!(error.to_string().contains("scalar"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct BackendError {
    name: String,
}

impl fmt::Display for BackendError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let exists = NAMES.contains(&self.name.as_str());
        let reason = if exists { "this CPU lacks the back end" } else { "there is no back end" };
        let choices: Vec<_> = Backend::available().map(Backend::name).collect();
        write!(f, "{reason} '{}'; choose from {}", self.name.escape_debug(), choices.join(", "))
    }
}
