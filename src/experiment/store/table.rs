//! A CSV file of a run folder, while it is written.

use std::marker::PhantomData;

use super::rows::CsvRow;
use crate::support::error::Result;
use crate::support::io::csv_reader::io_error;
use crate::support::io::output::{OutFolder, PartialFile};

/// A CSV file that is being written.
pub(crate) struct CsvWriter<'a, R> {
    writer: csv::Writer<PartialFile<'a>>,
    is_empty: bool,
    row: PhantomData<R>,
}

impl<'a, R: CsvRow> CsvWriter<'a, R> {
    /// `more` are the headings of the columns that follow the row's own.
    pub(crate) fn create(folder: &'a OutFolder, more: &[String]) -> Result<Self> {
        let mut writer =
            csv::WriterBuilder::new().has_headers(false).from_writer(folder.create(R::FILE)?);
        writer
            .write_record(R::COLUMNS.iter().copied().chain(more.iter().map(String::as_str)))
            .map_err(|error| writer.get_ref().failure(&io_error(error)))?;
        Ok(Self { writer, is_empty: true, row: PhantomData })
    }

    pub(crate) fn add(&mut self, rows: impl IntoIterator<Item = R>, more: &[&str]) -> Result<()> {
        let written = rows.into_iter().try_for_each(|row| {
            self.is_empty = false;
            self.writer.serialize((row, more))
        });
        written.map_err(|error| self.writer.get_ref().failure(&io_error(error)))
    }

    /// A table without rows is not kept. Returns the file's name if it is.
    pub(crate) fn finish_unless_empty(self) -> Result<Option<&'static str>> {
        (!self.is_empty).then(|| self.finish().map(|()| R::FILE)).transpose()
    }

    pub(crate) fn finish(self) -> Result<()> {
        let file = self.writer.into_inner().map_err(|failure| {
            let error = std::io::Error::new(failure.error().kind(), failure.error().to_string());
            failure.into_inner().get_ref().failure(&error)
        });
        file?.finish()
    }
}
