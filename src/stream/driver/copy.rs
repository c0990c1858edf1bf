//! Transforming one source into a sink, on one thread.

use std::io::{Cursor, Read, Write};

use super::{
    buffer::{CHUNK, ReadBuffer},
    first_passes::{SpooledFirstPass, run_first_passes},
    source::Source,
    writer::WriterSink,
};
use crate::stream::{chain::Chain, chunk::End, error::Error, pipeline::Pipeline, sink::Sink};

pub(in crate::stream) fn copy(
    pipeline: &Pipeline,
    mut reader: &mut dyn Read,
    writer: &mut dyn Write,
) -> Result<(), Error> {
    let mut sink = WriterSink::new(writer);
    let result = copy_stream(pipeline, &mut reader, &mut sink);
    sink.close(result)?;
    Ok(())
}

pub(in crate::stream) fn copy_slice(
    pipeline: &Pipeline,
    bytes: &[u8],
    sink: &mut dyn Sink,
) -> Result<(), Error> {
    let mut buffer = ReadBuffer::new(bytes.len().clamp(1, CHUNK));
    let mut source = Cursor::new(bytes);
    let pipeline = run_first_passes(pipeline.clone(), &mut source, &mut buffer)?;
    last_pass(&pipeline, &mut source, &mut buffer, sink)
}

/// Finishes a first pass that has been given the whole stream, and makes the passes that remain.
pub(in crate::stream) fn copy_spool(
    first_pass: SpooledFirstPass,
    buffer: &mut ReadBuffer,
    sink: &mut dyn Sink,
) -> Result<(), Error> {
    let (pipeline, mut spool) = first_pass.finish(buffer)?;
    last_pass(&pipeline, &mut spool, buffer, sink)
}

/// For a source that can be read only once.
pub(super) fn copy_stream(
    pipeline: &Pipeline,
    source: &mut dyn Source,
    sink: &mut dyn Sink,
) -> Result<(), Error> {
    let mut buffer = ReadBuffer::new(CHUNK);
    let Some(mut first_pass) = SpooledFirstPass::of(pipeline) else {
        return last_pass(pipeline, source, &mut buffer, sink);
    };
    while let Some(bytes) = buffer.read_from(source)? {
        first_pass.push(bytes)?;
    }
    copy_spool(first_pass, &mut buffer, sink)
}

fn last_pass(
    pipeline: &Pipeline,
    source: &mut dyn Source,
    buffer: &mut ReadBuffer,
    sink: &mut dyn Sink,
) -> Result<(), Error> {
    let mut chain = Chain::new(pipeline);
    push_all(source, buffer, &mut chain, sink)?;
    chain.end(End::Stream, sink)
}

/// The loop: reads `source` to its end, and pushes each read into `chain`.
pub(super) fn push_all(
    source: &mut dyn Source,
    buffer: &mut ReadBuffer,
    chain: &mut Chain,
    sink: &mut dyn Sink,
) -> Result<(), Error> {
    while let Some(bytes) = buffer.read_from(source)? {
        chain.push(bytes, sink)?;
        // The next read may wait for someone who is waiting for this output.
        sink.flush()?;
    }
    Ok(())
}
