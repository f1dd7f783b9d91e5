//! Text in aligned columns.

use std::io::Write;

/// Rows of cells in aligned columns.
pub(crate) fn table(rows: &[Vec<String>]) -> String {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    // Tabs and line ends within a cell are hidden from the writer, which would split it there.
    let hide = |cell: &String| cell.replace('\t', "\u{e009}").replace('\n', "\u{e00a}") + "\t";
    let show = |line: &str| line.replace('\u{e009}', "\t").replace('\u{e00a}', "\n");
    let line = |row: &Vec<_>| {
        String::from_iter(row.iter().map(hide)) + &"\t".repeat(columns - row.len()) + "\n"
    };
    let mut aligned = Vec::new();
    let mut writer = tabwriter::TabWriter::new(&mut aligned).minwidth(0);
    // Writing to memory cannot fail.
    let _ =
        writer.write_all(String::from_iter(rows.iter().map(line)).as_bytes()).and(writer.flush());
    let aligned = String::from_utf8_lossy(&aligned);
    Vec::from_iter(aligned.lines().map(|line| show(line).trim_end().to_owned())).join("\n")
}

/// Labels and what they stand for, in two columns.
pub(crate) fn labelled<'a>(rows: impl IntoIterator<Item = (&'a str, String)>) -> String {
    table(&rows.into_iter().map(|(label, text)| vec![label.to_owned(), text]).collect::<Vec<_>>())
}

#[cfg(test)]
mod tests {
    #[test]
    fn columns_stay_aligned_past_short_rows_wide_letters_and_line_ends() {
        let rows = [&["a", "", "b\n\tc"][..], &["longest"], &["囲碁", "", "d"]];
        let rows = rows.map(|row| row.iter().map(|&cell| cell.to_owned()).collect());
        assert_eq!(super::table(&rows), "a          b\n\tc\nlongest\n囲碁       d");
    }
}
