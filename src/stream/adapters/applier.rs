//! Transforming many slices with one state.

use std::fmt;

use crate::stream::{
    chain::Chain,
    chunk::End,
    driver::{self, CHUNK},
    error::Error,
    pipeline::Pipeline,
};

/// A filter's state and buffers, kept for the next input. [`Filter::applier`] makes one.
///
/// Once its buffers have grown to fit, an input costs no allocation. Only the worksheets allocate
/// each time, since they build their tables from the key in the input.
///
/// [`Filter::applier`]: crate::Filter::applier
///
/// ```
/// let mut mask = xlat::digits::encoder(&"9012345678".parse()?).applier();
/// let mut masked = Vec::new();
/// for (number, expected) in [("020", "919"), ("341", "230")] {
///     masked.clear();
///     mask.apply_into(number.as_bytes(), &mut masked)?;
///     assert_eq!(masked, expected.as_bytes());
/// }
/// # Ok::<(), xlat::Error>(())
/// ```
pub struct Applier(Passes);

enum Passes {
    One {
        chain: Chain,
        /// A copy of the input, or of a chunk of it, for the stages to overwrite.
        copy: Vec<u8>,
    },
    /// The last pass depends on the input, so its chain cannot be kept.
    Several(Pipeline),
}

impl Applier {
    pub(in crate::stream) fn new(pipeline: &Pipeline) -> Applier {
        if pipeline.has_first_pass() {
            return Applier(Passes::Several(pipeline.clone()));
        }
        Applier(Passes::One { chain: Chain::new(pipeline), copy: Vec::new() })
    }

    /// Transforms a whole input, and appends the result to `output`. Nothing carries over from one
    /// input to the next.
    ///
    /// ```
    /// let mut squeeze = xlat::tr::Tr::squeeze("-").compile()?.applier();
    /// let mut output = Vec::new();
    /// squeeze.apply_into(b"a--", &mut output)?;
    /// squeeze.apply_into(b"--b", &mut output)?;
    /// assert_eq!(output, b"a--b");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Data`] if the input is not what the filter reads. The output of the complete tokens
    /// before the fault has then been appended, and the next input starts afresh.
    pub fn apply_into(&mut self, input: &[u8], output: &mut Vec<u8>) -> Result<(), Error> {
        match &mut self.0 {
            Passes::One { chain, copy } => {
                chain.reset();
                for chunk in input.chunks(CHUNK) {
                    chunk.clone_into(copy);
                    chain.push(copy, output)?;
                }
                chain.end(End::Stream, output)
            }
            Passes::Several(pipeline) => driver::copy_slice(pipeline, input, output),
        }
    }
}

impl fmt::Debug for Applier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Applier").finish_non_exhaustive()
    }
}
