//! Mends TOML that passed through a word processor or another locale: curly quotes, typeset minus
//! signs and spaces, `True`, and decimal commas. Lines and columns stay as they were.

use super::source::Source;
use crate::support::error::Result;
use crate::support::text::{self, plain_char};

pub(crate) fn mend(source: &Source) -> Result<Source> {
    let text = source.text();
    let (mut mended, mut brackets) = (String::new(), Vec::new());
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let (length, replacement) = match first {
            '#' => (rest.find('\n').unwrap_or(rest.len()), None),
            '"' | '\'' | '“' | '”' | '„' | '‘' | '’' => string(rest, first),
            '0'..='9' if brackets.is_empty() => {
                let length =
                    rest.find(|c: char| !c.is_ascii_digit() && c != ',').unwrap_or(rest.len());
                let number = &rest[..length];
                if text::could_group_thousands(number) || number.matches(',').count() > 1 {
                    let error = source
                        .place(at..at + length)
                        .error(format!("the comma in `{number}` is ambiguous"));
                    return Err(error.with_help(
                        "write 1.5 for a decimal, 1_500 for thousands, or [1, 5] for a list",
                    ));
                }
                (length, Some(number.replace(',', ".")))
            }
            'A'..='Z' | 'a'..='z' => {
                let word =
                    rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or(rest);
                let lower = word.to_lowercase();
                (word.len(), Some(lower).filter(|word| word == "true" || word == "false"))
            }
            _ => {
                if matches!(first, '[' | '{') {
                    brackets.push(at);
                } else if matches!(first, ']' | '}')
                    && let Some(open) = brackets.pop()
                    && has_decimal_commas(&text[open + 1..at])
                {
                    let error =
                        source.place(open..at + 1).error("this list seems to have decimal commas");
                    return Err(error.with_help(
                        "write decimal points, and a space after each comma: [0.1, 0.3]",
                    ));
                }
                (first.len_utf8(), Some(plain_char(first).to_string()))
            }
        };
        mended.push_str(replacement.as_deref().unwrap_or(&rest[..length]));
        at += length;
    }
    Ok(if mended == text {
        source.clone()
    } else {
        Source::in_folder(source.name(), mended, source.folder())
    })
}

/// The length of the string that begins `rest`, and its text with straight quotes if it needs them.
fn string(rest: &str, opening: char) -> (usize, Option<String>) {
    let quote = plain_char(opening);
    let triple = quote.to_string().repeat(3);
    let fence = if rest.starts_with(&triple) { &triple[..] } else { &triple[..1] };
    if opening == quote {
        let mut escaped = false;
        for (at, c) in rest.char_indices().skip(fence.len()) {
            if c == '\n' && fence.len() == 1 {
                break;
            }
            if !escaped && rest[at..].starts_with(fence) {
                return (at + fence.len(), None);
            }
            escaped = !escaped && c == '\\' && quote == '"';
        }
    }
    // Curly quotes may stand inside too, so the closing one is known by what follows it.
    let mut depth = 0;
    for (at, c) in rest.char_indices().skip(1).take_while(|&(_, c)| c != '\n') {
        let after = at + c.len_utf8();
        let ends_value = || {
            rest[after..]
                .trim_start_matches([' ', '\t'])
                .chars()
                .next()
                .is_none_or(|c| ",]}#=\n".contains(c))
        };
        match c {
            '(' => depth += 1,
            ')' => depth -= 1,
            _ if depth <= 0 && plain_char(c) == quote && ends_value() => {
                return (after, Some(format!("{quote}{}{quote}", &rest[opening.len_utf8()..at])));
            }
            _ => {}
        }
    }
    (rest.find('\n').unwrap_or(rest.len()), None)
}

/// `[0,1, 0,3]` is valid TOML, but hardly means four whole numbers.
fn has_decimal_commas(list: &str) -> bool {
    let numeric =
        list.chars().all(|c| c.is_ascii_digit() || c.is_whitespace() || ",;-−".contains(c));
    let items = || {
        list.split([' ', ';', '\n'])
            .map(|item| item.trim().trim_end_matches(','))
            .filter(|item| !item.is_empty())
    };
    numeric && items().count() > 1 && items().any(|item| item.matches(',').count() == 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mended(text: &str) -> Result<String> {
        mend(&Source::inline("test.toml", text)).map(|source| source.text().to_owned())
    }

    #[test]
    fn typeset_text_becomes_toml() {
        for (typed, meant) in [
            ("game = “octal(4, “0.07”)” # it’s", "game = \"octal(4, “0.07”)\" # it’s"),
            ("a = [‘x’, \"y”]\nb = −0,25\nc = TRUE", "a = ['x', \"y\"]\nb = -0.25\nc = true"),
            ("a = \"1,5 “True” \\\" −\"\nb = [1,2,3]", "a = \"1,5 “True” \\\" −\"\nb = [1,2,3]"),
        ] {
            assert_eq!(mended(typed).unwrap(), meant);
        }
    }

    #[test]
    fn ambiguous_commas_are_refused() {
        for text in ["episodes = 100,000", "epsilon = [0,1, 0,3]", "epsilon = [0,1; 0,3]"] {
            assert!(mended(text).unwrap_err().to_string().contains("comma"), "{text}");
        }
    }
}
