//! A sweep's results, laid out for reading: as rows, and as grids.

use std::collections::BTreeSet;

use ndarray::Array2;
use serde::{Serialize, Serializer};

use super::{MOST_PARAMETERS, Point, Sweep, Value};
use crate::combined::Outcome;
use crate::conjecture::language::ValueKind;
use crate::conjecture::named::Named;

/// A lone parameter runs across. With more, the first runs down, the second across, and the third
/// has a panel for each value.
pub(crate) struct SweepGrid {
    /// The parameter's name and values.
    pub(crate) rows: (String, Vec<String>),
    pub(crate) columns: (String, Vec<String>),
    /// A heading, and the results by `[row, column]`.
    pub(crate) panels: Vec<(String, Array2<Option<i64>>)>,
    /// Whether values were left out.
    pub(crate) is_cut: bool,
}

impl Sweep {
    /// With no more than the `most` rows, columns and panels.
    pub(crate) fn grid(&self, most: [usize; MOST_PARAMETERS]) -> SweepGrid {
        let order = if self.parameters.len() == 1 { [1, 0, 2] } else { [0, 1, 2] };
        let points = || self.rows.iter().map(|(point, _)| point).chain(&self.undecided);
        // Inserting is far quicker than collecting, which would sort every row.
        let all = order.map(|at| {
            let mut values = BTreeSet::new();
            values.extend(points().map(|point| point[at]));
            values
        });
        let axes: [Vec<i64>; 3] =
            std::array::from_fn(|at| all[at].iter().copied().take(most[at]).collect());
        let labelled = |axis: usize| match self.parameters.get(order[axis]) {
            Some(parameter) => {
                let labels = axes[axis].iter().map(|&value| parameter.value(value).to_string());
                (parameter.name.clone(), labels.collect())
            }
            None => (String::new(), vec![String::new()]),
        };
        let (name, values) = labelled(2);
        let panel = |value: String| {
            let heading = if name.is_empty() { value } else { format!("{name} = {value}") };
            (heading, Array2::from_elem((axes[0].len(), axes[1].len()), None))
        };
        let mut panels: Vec<_> = values.into_iter().map(panel).collect();
        for &(point, result) in &self.rows {
            if let [Ok(row), Ok(column), Ok(panel)] =
                [0, 1, 2].map(|at| axes[at].binary_search(&point[order[at]]))
            {
                panels[panel].1[[row, column]] = Some(result);
            }
        }
        let is_cut = all.iter().zip(most).any(|(values, most)| values.len() > most);
        SweepGrid { rows: labelled(0), columns: labelled(1), panels, is_cut }
    }

    /// A result in a cell: the shown value, or the outcome with the margin if that is known and not 0.
    pub(crate) fn label(&self, result: i64) -> String {
        match (&self.shown, Outcome::of_margin(result as i32)) {
            (Some(shown), _) => shown.values[&result].to_string(),
            (_, outcome) if self.has_margins && result != 0 => format!("{outcome}{result:+}"),
            (_, outcome) => outcome.to_string(),
        }
    }

    /// A result as a term of an integer sequence.
    pub(crate) fn whole_number(&self, result: i64) -> Option<i64> {
        match self.shown.as_ref().map(|shown| (shown.kind, &shown.values[&result])) {
            None => self.has_margins.then_some(result),
            Some((ValueKind::Truth, _)) => Some(result),
            Some((_, &Value::Number(number))) => Some(number),
            Some(_) => None,
        }
    }

    /// The game as it was written, or nothing.
    pub(crate) fn game(&self) -> &str {
        self.game.as_ref().map_or("", |game| game.place.text())
    }

    /// What the results are.
    pub(crate) fn subject(&self) -> String {
        match (&self.shown, self.game()) {
            (Some(shown), "") => shown.text.clone(),
            (Some(shown), game) => format!("{} of {game}", shown.text),
            (None, game) => {
                format!("{}({game})", if self.has_margins { "margin" } else { "outcome" })
            }
        }
    }

    /// Each parameter's value at a point.
    pub(crate) fn values_at(&self, point: Point) -> Vec<(String, Value)> {
        let values = self.parameters.iter().zip(point);
        values.map(|(parameter, at)| (parameter.name.clone(), parameter.value(at))).collect()
    }
}

/// One point of a [`Sweep`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SweepRow {
    /// Each parameter's value.
    #[serde(flatten)]
    pub parameters: Named<Value>,
    /// Who wins there.
    pub outcome: Outcome,
    /// By how much; `None` where the results are a learner's conclusions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub margin: Option<i32>,
}

impl Sweep {
    /// Every point that has a result, the last parameter changing fastest.
    pub fn rows(&self) -> impl Iterator<Item = SweepRow> {
        self.rows.iter().map(|&(point, result)| {
            let (parameters, result) = (Named(self.values_at(point)), result as i32);
            let margin = self.has_margins.then_some(result);
            SweepRow { parameters, outcome: Outcome::of_margin(result), margin }
        })
    }
}

impl Serialize for Sweep {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.rows())
    }
}
