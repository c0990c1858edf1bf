//! Reading a file that may be replaced, beside the output that is made from it.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek},
    path::Path,
};

use crate::stream::driver::HEAD_LEN;

const BUFFER_LEN: usize = 128 * 1024;

pub(crate) struct Original {
    reader: BufReader<File>,
    /// How many of its bytes the output has matched.
    same_len: u64,
}

impl Original {
    pub(crate) fn open(path: &Path) -> io::Result<Original> {
        let reader = BufReader::with_capacity(BUFFER_LEN, File::open(path)?);
        Ok(Original { reader, same_len: 0 })
    }

    /// Its first bytes. This comes before any comparing.
    pub(crate) fn head(&mut self) -> io::Result<Vec<u8>> {
        let mut head = Vec::with_capacity(HEAD_LEN);
        self.reader.by_ref().take(HEAD_LEN as u64).read_to_end(&mut head)?;
        self.reader.seek_relative(-(head.len() as i64))?;
        Ok(head)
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
