//! Tables as LaTeX, and sequences as b-files for the OEIS.

use std::fmt::{Display, Write};

use unicode_normalization::UnicodeNormalization;

use crate::support::text::plain_char;

pub(crate) const BETWEEN_TABLES: &str = "\n\\bigskip\n";
/// A page of any standard class holds this many rows.
const ROWS_ON_A_PAGE: usize = 36;
/// A longer run of characters without a space is given places to break.
const LONGEST_WORD: usize = 14;

/// Characters, and the names of their commands in mathematics. A capital that Greek shares with
/// Latin has none.
const SYMBOLS: (&str, &str) = (
    "≤≥≠⊕±∞→∈≡≈÷∧∨¬∣‖αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ",
    "leq geq neq oplus pm infty to in equiv approx div wedge vee neg mid parallel alpha beta gamma \
     delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi \
     omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega",
);
/// The same in text.
const LETTERS: (&str, &str) = ("ßæÆœŒøØłŁı§", "ss ae AE oe OE o O l L i S");
const ACCENTS: (&str, &str) = (
    "\u{300}\u{301}\u{302}\u{303}\u{304}\u{306}\u{307}\u{308}\u{30a}\u{30b}\u{30c}\u{327}",
    "` ' ^ ~ = u . \" r H v c",
);

/// A table that needs no package. The first row is the heading. A `tabular` cannot break over pages,
/// so a long table is several.
pub(crate) fn tabular(columns: &str, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let rows = Vec::from_iter(rows.into_iter().map(|row| row.join(" & ") + " \\\\\n"));
    let Some((heading, rows)) = rows.split_first() else { return String::new() };
    let page = |rows: &[String]| {
        environment(columns, &format!("\\hline\n{heading}\\hline\n{}\\hline\n", rows.concat()))
    };
    Vec::from_iter(rows.chunks(ROWS_ON_A_PAGE).map(page)).join(BETWEEN_TABLES)
}

/// The same for cells that run over several lines, in columns that take these `shares` of the width.
/// Their heights are not known, so each row is a `tabular`, and a page may end after any.
pub(crate) fn paragraphs(shares: &[f64], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let column = |share| format!("p{{\\dimexpr {share}\\linewidth-2\\tabcolsep}}");
    let columns = String::from_iter(shares.iter().map(column));
    let mut rows = rows.into_iter().map(|row| row.join(" & ") + " \\\\\n\\hline\n");
    let first = format!("\\hline\n{}", String::from_iter(rows.by_ref().take(2)));
    let row = |row: String| format!("\\noindent{}", environment(&columns, &row));
    Vec::from_iter([first].into_iter().chain(rows).map(row)).join("\\par\\nointerlineskip\n")
}

fn environment(columns: &str, body: &str) -> String {
    format!("\\begin{{tabular}}{{{columns}}}\n{body}\\end{{tabular}}\n")
}

/// Text that LaTeX prints as it stands, in ASCII alone. A character that its own fonts lack is
/// given by its number, as in `<U+4E2D>`.
pub(crate) fn text(plain: &str) -> String {
    let mut escaped = String::new();
    for word in String::from_iter(plain.nfc().map(plain_char)).split_inclusive(char::is_whitespace)
    {
        let (is_long, mut unbroken) = (word.trim_end().chars().count() > LONGEST_WORD, 0);
        for c in word.chars() {
            escaped += &character(c);
            unbroken += 1;
            if is_long && (unbroken == LONGEST_WORD || "(,&|/".contains(c)) {
                escaped += "\\allowbreak{}";
                unbroken = 0;
            }
        }
    }
    escaped
}

fn character(c: char) -> String {
    match c {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '<' => "\\textless{}".to_owned(),
        '>' => "\\textgreater{}".to_owned(),
        '|' => "\\textbar{}".to_owned(),
        // After `\\` the first two would be read as its options, and the others form ligatures.
        '[' | '*' | '-' | '`' => format!("{{{c}}}"),
        _ if c.is_control() || c.is_whitespace() => " ".to_owned(),
        _ if c.is_ascii() => c.to_string(),
        _ => beyond_ascii(c).unwrap_or_else(|| text(&format!("<U+{:04X}>", u32::from(c)))),
    }
}

fn beyond_ascii(c: char) -> Option<String> {
    let command = |(characters, names): (&str, &'static str), c| {
        characters.chars().zip(names.split(' ')).find(|&(known, _)| known == c).map(|it| it.1)
    };
    let (canonical, compatible) = (Vec::from_iter(c.nfd()), String::from_iter(c.nfkd()));
    match (command(SYMBOLS, c), command(LETTERS, c), &canonical[..]) {
        (Some(symbol), ..) => Some(format!("\\ensuremath{{\\{symbol}}}")),
        (_, Some(letter), _) => Some(format!("\\{letter}{{}}")),
        (.., &[base, accent]) if base.is_ascii_alphabetic() => {
            Some(format!("\\{}{{{base}}}", command(ACCENTS, accent)?))
        }
        _ if !compatible.is_ascii() => None,
        _ if "⁰¹²³⁴⁵⁶⁷⁸⁹ⁿ".contains(c) => {
            Some(format!("\\textsuperscript{{{compatible}}}"))
        }
        _ => Some(text(&compatible)),
    }
}

/// A number, or an outcome with its margin, as mathematics; any other text as [`code`].
pub(crate) fn value(plain: &str) -> String {
    let signed = plain.strip_prefix(['N', 'D', 'P', 'L', 'R']).unwrap_or(plain);
    let digits = signed.strip_prefix(['+', '-']).unwrap_or(signed);
    match plain.is_empty() {
        true => String::new(),
        false if digits.chars().all(|c| c.is_ascii_digit() || c == '/') => format!("${plain}$"),
        false => code(plain),
    }
}

/// Text in the notation.
pub(crate) fn code(plain: &str) -> String {
    if plain.is_empty() { String::new() } else { format!("\\texttt{{{}}}", text(plain)) }
}

/// A comment, and then a line `n a(n)` for each term.
pub(crate) fn b_file(title: &str, first: i64, terms: impl Iterator<Item = impl Display>) -> String {
    // The format allows only ASCII.
    let title = title.replace(|c: char| !c.is_ascii_graphic(), " ");
    let mut file = format!("# {title}\n");
    for (index, term) in (i128::from(first)..).zip(terms) {
        // Writing to memory cannot fail.
        let _ = writeln!(file, "{index} {term}");
    }
    file
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_is_read_as_a_command() {
        assert_eq!(text(r"\input{a_b} 5%"), r"\textbackslash{}input\{a\_b\} 5\%");
        assert_eq!(value("{*|0}"), r"\texttt{\{{*}\textbar{}0\}}");
        assert_eq!(text("n≥−1 α è"), r"n\ensuremath{\geq}{-}1 \ensuremath{\alpha} \`{e}");
        assert_eq!(
            text("Ω ß… 中"),
            r"\ensuremath{\Omega} \ss{}... \textless{}U+4E2D\textgreater{}"
        );
        assert_eq!([value("P-2"), value("-3/2")], ["$P-2$", "$-3/2$"]);
        assert_eq!(b_file("a\n1 1", 4, [7, -1].iter()), "# a 1 1\n4 7\n5 -1\n");
    }
}
