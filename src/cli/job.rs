//! Running a filter from its inputs to its destination.

use std::{collections::HashSet, io::Write, num::NonZeroUsize, slice};

use anyhow::{Context, Result, bail};

use super::{
    args::{DataArgs, OutputArgs, When},
    descriptor::Descriptor,
    destination::{self, Destination},
    input::Input,
    progress::Progress,
    replace::Replacement,
    report::{self, Status},
    safety::{self, Overlap},
    sys,
};
use crate::{Backend, Error, Filter, stream};

/// What a valid command line asks for.
pub(super) enum Action {
    Print(Vec<u8>, OutputArgs),
    Transform(Job),
}

impl Action {
    pub(super) fn print(text: impl Into<Vec<u8>>) -> Action {
        Action::Print(text.into(), OutputArgs::default())
    }

    pub(super) fn run(self, backend: Backend) -> Result<Status> {
        match self {
            Action::Print(text, args) => {
                let destination = Destination::open(&args)?;
                let written = destination.descriptor().write_all(&text);
                written.map_err(|error| report::write_error(error, destination.name()))?;
                destination.finish().map(|()| Status::Success)
            }
            Action::Transform(job) => {
                let job = Job { filter: job.filter.with_backend(backend), ..job };
                if job.output.in_place { Ok(job.each_in_place()) } else { job.as_one_stream() }
            }
        }
    }
}

/// How far GNU tr's ways with files apply.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Manners {
    /// Under the name `tr`: no catches, and no progress bar.
    Gnu,
    /// `<f >f` exits 0, and `<f 1<>f` works.
    ByteTr,
    /// `<f >f` exits 0.
    CharTr,
    Own,
}

pub(super) struct Job {
    pub(super) filter: Filter,
    pub(super) inputs: Vec<Input>,
    pub(super) output: OutputArgs,
    /// Why this job is likely to damage an input that it replaces.
    pub(super) hazard: Option<&'static str>,
    pub(super) manners: Manners,
}

impl From<Job> for Action {
    fn from(job: Job) -> Action {
        Action::Transform(job)
    }
}

impl Job {
    pub(super) fn new(filter: Filter, args: DataArgs) -> Job {
        let inputs = Input::list(args.files);
        Job { filter, inputs, output: args.output, hazard: None, manners: Manners::Own }
    }

    fn as_one_stream(&self) -> Result<Status> {
        let destination = Destination::open(&self.output)?;
        let metadata =
            destination.descriptor().file.metadata().context(destination.name().to_owned())?;
        let overlap = match &destination {
            Destination::Direct { descriptor, .. } => {
                safety::check_overlap(&self.inputs, &descriptor.file, &metadata, self.manners)?
            }
            Destination::Replace(replacement) => {
                self.check_harm(&self.inputs, replacement)?;
                Overlap::None
            }
        };
        // One stream through a pipe leaves the second core to the reader.
        let threads = match overlap {
            Overlap::Emptied => return Ok(Status::Success),
            Overlap::None if !sys::is_pipe(&metadata) => self.output.threads,
            Overlap::None => self.output.threads.or(Some(NonZeroUsize::MIN)),
            Overlap::Allowed => Some(NonZeroUsize::MIN),
        };
        let progress = self.progress(metadata.is_file());
        self.transform(
            &self.inputs,
            destination.descriptor(),
            destination.name(),
            threads,
            &progress,
        )?;
        destination.finish().map(|()| Status::Success)
    }

    /// A file that fails is reported, and the others still run.
    fn each_in_place(&self) -> Status {
        let progress = self.progress(true);
        let (mut named, mut made) = (HashSet::new(), HashSet::new());
        let mut in_place = |input: &Input| -> Result<()> {
            let Input::Path(path) = input else {
                bail!("--in-place needs files, not standard input")
            };
            // By name, and by identity for the names that only the file system knows to be one.
            let is_made = input
                .metadata()
                .is_ok_and(|m| sys::file_id(&m).is_some_and(|id| made.contains(&id)));
            if is_made || path.canonicalize().is_ok_and(|path| !named.insert(path)) {
                return Ok(());
            }
            let replacement =
                destination::in_place(path, &self.output).with_context(|| input.name())?;
            let (input, output) = (slice::from_ref(input), replacement.descriptor());
            self.check_harm(input, &replacement)?;
            self.transform(input, output, &replacement.name, self.output.threads, &progress)?;
            let id = output.file.metadata().ok().as_ref().and_then(sys::file_id);
            replacement.commit()?;
            made.extend(id);
            Ok(())
        };
        let mut status = Status::Success;
        for error in self.inputs.iter().filter_map(|input| in_place(input).err()) {
            status = report::failure(&error);
        }
        status
    }

    fn check_harm(&self, inputs: &[Input], replacement: &Replacement) -> Result<()> {
        if self.output.force || self.output.backup.is_some() {
            return Ok(());
        }
        safety::check_harm(inputs, replacement, self.hazard, self.output.in_place)
    }

    fn progress(&self, writes_file: bool) -> Progress {
        let when = if self.manners == Manners::Gnu { When::Never } else { self.output.progress };
        Progress::start(when, writes_file, &self.inputs)
    }

    fn transform(
        &self,
        inputs: &[Input],
        output: &Descriptor,
        output_name: &str,
        threads: Option<NonZeroUsize>,
        progress: &Progress,
    ) -> Result<()> {
        let write = |bytes: &[u8]| (&mut &*output).write_all(bytes);
        let threads = Some(stream::Threads { count: threads, write: &write });
        let options = stream::Options { len: None, progress: progress.counter(), threads };
        let mut current = 0;
        let mut sources = inputs.iter().enumerate().map(|(index, input)| {
            current = index;
            input.open()
        });
        self.filter.run_all(&mut sources, &mut &*output, &options).map_err(|error| {
            let at = if let Error::Data(error) = &error { error.position.source } else { current };
            report::filter_error(error, &inputs[at].name(), output_name)
        })
    }
}
