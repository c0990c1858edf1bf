//! Reading a file that may be replaced, beside the output that is made from it.

use std::{
    fs::{File, Metadata},
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom},
};

use super::target::TargetFile;
use crate::probe::SAMPLE_LEN;

const BUFFER_LEN: usize = 64 * 1024;

pub(crate) struct Original {
    reader: BufReader<Uninterrupted>,
    sample: Vec<u8>,
    /// How many of its bytes the output has matched.
    same_len: u64,
}

impl Original {
    pub(crate) fn open(target: &TargetFile) -> io::Result<Original> {
        let file = Uninterrupted(File::open(&target.path)?);
        let mut reader = BufReader::with_capacity(BUFFER_LEN, file);
        // A read that finds the end of a short file would empty the buffer.
        let sample_len = target.original.as_ref().map_or(0, Metadata::len).min(SAMPLE_LEN as u64);
        let mut sample = Vec::with_capacity(SAMPLE_LEN);
        reader.by_ref().take(sample_len).read_to_end(&mut sample)?;
        reader.seek_relative(-(sample.len() as i64))?;
        Ok(Original { reader, sample, same_len: 0 })
    }

    pub(crate) fn file(&self) -> &File {
        &self.reader.get_ref().0
    }

    pub(crate) fn sample(&self) -> &[u8] {
        &self.sample
    }

    /// Moves past some of the bytes that it has in common with `output`, and returns how many.
    /// That is 0 only at a difference, or at its end.
    pub(crate) fn skip_same(&mut self, output: &[u8]) -> io::Result<usize> {
        let own = self.reader.fill_buf()?;
        let mut len = own.len().min(output.len());
        if own[..len] != output[..len] {
            len = own.iter().zip(output).take_while(|(own, output)| own == output).count();
        }
        self.reader.consume(len);
        self.same_len += len as u64;
        Ok(len)
    }

    pub(crate) fn is_at_end(&mut self) -> io::Result<bool> {
        Ok(self.reader.fill_buf()?.is_empty())
    }

    /// Reads again the bytes that the output has matched.
    pub(crate) fn same_part(&mut self) -> io::Result<impl BufRead> {
        self.reader.rewind()?;
        Ok(self.reader.by_ref().take(self.same_len))
    }

    /// What follows those.
    pub(crate) fn rest(&mut self) -> impl BufRead {
        self.reader.by_ref()
    }
}

/// Reads again after a signal, which `BufRead::fill_buf` does not.
struct Uninterrupted(File);

impl Read for Uninterrupted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.0.read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => return result,
            }
        }
    }
}

impl Seek for Uninterrupted {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.0.seek(position)
    }
}
