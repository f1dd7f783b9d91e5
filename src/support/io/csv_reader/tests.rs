use super::*;

fn read(text: &str) -> Result<Vec<(String, f64)>> {
    let source = Source::inline("test.csv", text);
    let mut rows = Vec::new();
    CsvReader::open(&source, &["name"], &["weight"])?.each_row(|row| {
        rows.push((row.text("name").to_owned(), row.number("weight")?));
        Ok(())
    })?;
    Ok(rows)
}

#[test]
fn untidy_files_read_like_the_clean_one() {
    for text in [
        "name,weight\na,0.5\n-b,-2\n",
        "My table;;\n\nWeight;Note;NAME\n0,5;x;a\n;;\n−2;;'-b",
        " name \t weight \n\n a \t 50% \nname\tweight\n \"-b\" \t-2\t\n",
    ] {
        assert_eq!(read(text).unwrap(), [("a".to_owned(), 0.5), ("-b".to_owned(), -2.0)], "{text}");
    }
}

#[test]
fn three_decimals_are_read_where_the_mark_is_clear() {
    for text in [
        "name,weight\na,1.500\n",
        "name;weight\na;1,500\n",
        "name;weight\na;1.500\nb;0.250\n",
        "name\tweight\na\t1,500\nb\t0,25\n",
    ] {
        assert_eq!(read(text).unwrap()[0].1, 1.5, "{text}");
    }
}

#[test]
fn doubtful_files_are_refused_at_their_line() {
    for (text, line, cause) in [
        ("name,weight\n\na,0,5\n", 3, "3 cells"),
        ("name,weight\na,1\nb,\"1,500\"\n", 3, "thousands"),
        ("name;weight\na;1.500\nb;0,25\n", 2, "thousands"),
        ("name\tweight\na\t0,25\nb\t-1.500\n", 3, "thousands"),
        ("name;weight\na;0.25\nb;1,500\n", 3, "thousands"),
        ("name;weight\na;250\nb;1.500\n", 3, "thousands"),
        ("name,weight\n\"a,1\nb,2\n", 2, "several lines"),
        ("name,wieght\na,1\n", 1, "did you mean `weight`"),
        ("name,weight\na,NaN\n", 2, "not a number"),
        ("a,1\n", 1, "no column is named `name`"),
    ] {
        let message = read(text).unwrap_err().to_string();
        assert!(message.contains(&format!("line {line},")) && message.contains(cause), "{message}");
    }
}

#[test]
fn a_guard_comes_off_again() {
    assert_eq!(guard("=1+1"), "'=1+1");
    for text in ["=1+1", "'=1", "'quoted'", "plain", " @x"] {
        assert_eq!(unguard(&guard(text)), text);
    }
}
