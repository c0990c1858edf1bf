//! The filters of a job, and choosing the one for an input by its byte order mark and its format.

use std::sync::OnceLock;

use anyhow::{Result, bail};

use crate::{
    Backend, Filter,
    cli::{
        files::{guard::only_permutes_bytes, input::Input, lookahead::Lookahead},
        formats::{FormatChoice, Start, Taken},
    },
    encoding::{Bom, Encoding, with_bom},
    fields::{Fields, Format},
    probe,
};

/// What one input goes through.
#[derive(Clone)]
pub(crate) struct Route {
    pub(crate) filter: Filter,
    /// What its output starts with, unless it continues an output that has the same.
    pub(crate) bom: Option<Bom>,
}

impl Route {
    /// The filter for an output that starts with this input.
    pub(super) fn filter_with_bom(&self) -> Filter {
        self.bom.into_iter().fold(self.filter.clone(), with_bom)
    }
}

/// The routes for the inputs of one format, or for those that are plain text.
pub(crate) struct Routes {
    /// The route for each input that `by_bom` has none for.
    pub(crate) usual: Route,
    /// The route for each BOM, if the output keeps the BOM and the encoding of its input. An error
    /// says why such an input cannot be read.
    pub(crate) by_bom: Vec<(Bom, Result<Route, String>)>,
}

impl From<Filter> for Routes {
    fn from(filter: Filter) -> Routes {
        Routes { usual: Route { filter, bom: None }, by_bom: Vec::new() }
    }
}

impl Routes {
    fn with_backend(mut self, backend: Backend) -> Routes {
        let others = self.by_bom.iter_mut().flat_map(|(_, route)| route);
        for Route { filter, .. } in others.chain([&mut self.usual]) {
            *filter = filter.clone().with_backend(backend);
        }
        self
    }

    /// The route for an input that starts with `sample`.
    pub(super) fn choose(&self, sample: &[u8], named: Encoding) -> Result<Route> {
        let bom = probe::bom(sample, named);
        match self.by_bom.iter().find(|(own, _)| Some(*own) == bom) {
            Some((_, Ok(route))) => Ok(route.clone()),
            Some((_, Err(reason))) => bail!("{reason}"),
            None => Ok(self.usual.clone()),
        }
    }
}

/// Makes a command's routes for some fields. It has made those for plain text, so it cannot fail.
type Build = dyn Fn(&Fields) -> Routes + Send + Sync;

pub(crate) struct Filters {
    for_text: Routes,
    for_fields: Option<ForFields>,
    backend: Backend,
}

struct ForFields {
    choice: FormatChoice,
    build: Box<Build>,
    /// The routes of a format are made for its first input.
    built: [OnceLock<Routes>; Format::ALL.len()],
}

impl From<Filter> for Filters {
    fn from(filter: Filter) -> Filters {
        Filters { for_text: filter.into(), for_fields: None, backend: Backend::best() }
    }
}

impl Filters {
    /// The filters of a command that can work on fields. With no `choice`, it does not.
    pub(crate) fn new(
        choice: Option<FormatChoice>,
        build: impl Fn(Option<&Fields>) -> Result<Routes> + Send + Sync + 'static,
    ) -> Result<Filters> {
        let for_text = build(None)?;
        let build = Box::new(move |fields: &Fields| {
            build(Some(fields)).expect("the command has been checked")
        });
        let for_fields =
            choice.map(|choice| ForFields { choice, build, built: Default::default() });
        Ok(Filters { for_text, for_fields, backend: Backend::best() })
    }

    pub(super) fn with_backend(self, backend: Backend) -> Filters {
        Filters { for_text: self.for_text.with_backend(backend), backend, ..self }
    }

    /// Whether every input is plain text to them, and they only permute its bytes.
    pub(crate) fn only_permute_bytes(&self) -> bool {
        let has_fields = self.for_fields.as_ref().is_some_and(|it| it.choice.names_fields());
        !has_fields && only_permutes_bytes(&self.for_text.usual.filter)
    }

    /// The routes for an input that begins with `start`, or `None` if it takes more to tell.
    fn routes_by_start(&self, start: Start<'_>) -> Option<Result<&Routes>> {
        let Some(ForFields { choice, build, built }) = &self.for_fields else {
            return Some(Ok(&self.for_text));
        };
        Some(choice.choose(start)?.map(|taken| {
            match taken {
                Taken::AsText => &self.for_text,
                Taken::ByFields(format) => built[format as usize]
                    .get_or_init(|| build(&choice.fields(format)).with_backend(self.backend)),
            }
        }))
    }

    /// Reads ahead as far as it takes to choose the routes for an input in `encoding`.
    pub(crate) fn routes(
        &self,
        input: &Input,
        lookahead: &mut Lookahead,
        encoding: Encoding,
    ) -> Result<&Routes> {
        lookahead.read_until(|bytes, is_all| {
            self.routes_by_start(Start { name: input.path(), bytes, is_all, encoding })
        })?
    }
}
