//! The files that have rows for each run, while they are written.

use std::io::Write;

use serde::Serialize;

use super::outcomes::RunRows;
use super::rows::{
    BlunderRow, DiagnosisRow, EvidenceRow, LatePositionsRow, MetricRow, OpeningRow, REFUTATIONS,
    StatsRow, TransferRow, VerdictRow,
};
use super::table::CsvWriter;
use super::{evidence, manifest, timings};
use crate::experiment::config::design::RunId;
use crate::experiment::config::grid::HyperparameterGrid;
use crate::support::error::Result;
use crate::support::io::output::{OutFolder, PartialFile};

pub(crate) struct RunTables<'a> {
    varied: &'a HyperparameterGrid,
    verdicts: CsvWriter<'a, VerdictRow>,
    stats: CsvWriter<'a, StatsRow>,
    diagnosis: CsvWriter<'a, DiagnosisRow>,
    openings: CsvWriter<'a, OpeningRow>,
    refutations: PartialFile<'a>,
    transfer: CsvWriter<'a, TransferRow>,
    evidence: CsvWriter<'a, EvidenceRow>,
    late_positions: CsvWriter<'a, LatePositionsRow>,
    evidence_lines: PartialFile<'a>,
    blunders: CsvWriter<'a, BlunderRow>,
    metrics: CsvWriter<'a, MetricRow>,
    timings: PartialFile<'a>,
}

impl<'a> RunTables<'a> {
    pub(crate) fn create(folder: &'a OutFolder, varied: &'a HyperparameterGrid) -> Result<Self> {
        let more = &varied.headings;
        Ok(Self {
            varied,
            verdicts: CsvWriter::create(folder, more)?,
            stats: CsvWriter::create(folder, more)?,
            diagnosis: CsvWriter::create(folder, more)?,
            openings: CsvWriter::create(folder, more)?,
            refutations: folder.create(REFUTATIONS)?,
            transfer: CsvWriter::create(folder, more)?,
            evidence: CsvWriter::create(folder, more)?,
            late_positions: CsvWriter::create(folder, more)?,
            evidence_lines: folder.create(evidence::FILE)?,
            blunders: CsvWriter::create(folder, more)?,
            metrics: CsvWriter::create(folder, more)?,
            timings: folder.create(timings::FILE)?,
        })
    }

    pub(crate) fn add(&mut self, id: RunId, rows: RunRows) -> Result<()> {
        let more = &self.varied.cells(Some(id.game), id.agent);
        if let Some(line) = &rows.evidence {
            self.evidence.add([evidence::row(&rows.verdict, &line.evidence)], more)?;
            self.late_positions.add(evidence::late_rows(&rows.verdict, &line.evidence), more)?;
            add_line(&mut self.evidence_lines, line)?;
        }
        self.verdicts.add([rows.verdict], more)?;
        self.stats.add(rows.stats, more)?;
        self.diagnosis.add(rows.diagnosis, more)?;
        self.openings.add(rows.openings, more)?;
        self.transfer.add(rows.transfer, more)?;
        self.blunders.add(rows.blunders, more)?;
        self.metrics.add(rows.metrics, more)?;
        rows.timings.iter().try_for_each(|line| add_line(&mut self.timings, line))?;
        rows.refutation.iter().try_for_each(|line| add_line(&mut self.refutations, line))
    }

    /// Returns the names of the files that only some folders have.
    pub(crate) fn finish(self) -> Result<Vec<&'static str>> {
        let mut written = Vec::from_iter(self.evidence.finish_unless_empty()?);
        if !written.is_empty() {
            self.evidence_lines.finish()?;
            written.push(evidence::FILE);
        }
        written.extend(self.late_positions.finish_unless_empty()?);
        written.extend(self.transfer.finish_unless_empty()?);
        written.extend(self.blunders.finish_unless_empty()?);
        written.extend(self.metrics.finish_unless_empty()?);
        self.timings.finish()?;
        self.refutations.finish()?;
        self.openings.finish()?;
        self.diagnosis.finish()?;
        self.stats.finish()?;
        self.verdicts.finish().map(|()| written)
    }
}

pub(crate) fn add_line(file: &mut PartialFile<'_>, value: &impl Serialize) -> Result<()> {
    file.write_all(&manifest::to_json_line(value)?).map_err(|error| file.failure(&error))
}
