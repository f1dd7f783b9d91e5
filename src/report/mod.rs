//! CSV files to plots and HTML.

pub(crate) mod chart;
pub(crate) mod figure;
pub(crate) mod grundy;
pub(crate) mod heat_map;
pub(crate) mod legend;
pub(crate) mod palette;
mod panels;
mod pdf;
pub(crate) mod run;
pub(crate) mod size;
pub(crate) mod sweep;
pub(crate) mod text;
pub(crate) mod thermograph;
pub(crate) mod tree;
mod tree_layout;
pub(crate) mod typeset;
