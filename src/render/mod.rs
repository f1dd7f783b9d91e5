//! Results to text, LaTeX, figures and HTML. It computes no statistic.

pub(crate) mod chart;
pub(crate) mod diagram;
pub(crate) mod explorer;
pub(crate) mod figure;
pub(crate) mod font;
pub(crate) mod grundy;
pub(crate) mod heat_map;
pub(crate) mod legend;
pub(crate) mod mistakes;
pub(crate) mod palette;
pub(crate) mod panels;
pub(crate) mod pdf;
pub(crate) mod position;
pub(crate) mod report;
pub(crate) mod size;
pub(crate) mod sweep;
pub(crate) mod text;
pub(crate) mod thermograph;
pub(crate) mod tree;
pub(crate) mod tree_layout;
pub(crate) mod typeset;
