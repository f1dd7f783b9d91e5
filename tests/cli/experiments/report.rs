//! The plots, the page, and `cgames report`.

use std::fs;
use std::path::Path;

use skrifa::prelude::{FontRef, LocationRef, MetadataProvider, Size};

use super::stored::version_1;
use super::{SMALL, Workspace, files};
use crate::common::{fails, json, rows};

#[test]
fn a_version_1_run_is_drawn_and_opens_with_its_wrong_conclusions() {
    let workspace = version_1();
    let result = json(&["report", &workspace.at("run")]);
    let verdicts = rows(&workspace.path("run/verdicts.csv"));
    let wrong: Vec<_> = verdicts.iter().filter(|row| row["verdict"] == "wrong").collect();
    assert_eq!(result["verdicts"]["wrong"], wrong.len());

    let page = workspace.read("run/report.html");
    let opening = &page[page.find("<main>").unwrap()..page.find("</pre></div>").unwrap()];
    assert!(!opening.contains("<svg") && opening.contains("concluded wrongly"));
    let first = wrong.iter().min_by_key(|row| row["agent"] != "q").unwrap();
    assert!(opening.contains(&first["game"].replace('&', "&amp;")));
    for (number, name) in (1..).zip(first["refutation"].split(", ")) {
        assert!(opening.contains(&format!("{number}. {name}</button>")), "{name}");
    }
    assert_eq!(opening.matches(", which keeps the").count(), 1);
    assert!(
        !page.contains(" src=") && page.split("href=\"").skip(1).all(|link| link.starts_with('#'))
    );
}

#[test]
fn a_newer_or_damaged_run_is_refused() {
    for (file, whole, damaged, cause) in [
        ("manifest.json", "\"format\": 1", "\"format\": 2", "format version 2"),
        ("manifest.json", "\"games\"", "\"gamez\"", "damaged"),
        ("verdicts.csv", ",wrong,", ",wrung,", "line"),
        ("verdicts.csv", "conclusion", "result", "no column `conclusion`"),
        ("stats.csv", ",menace,", ",dennis,", "`dennis`"),
        ("refutations.jsonl", "{", "[", "refutations.jsonl"),
    ] {
        let (workspace, file) = (version_1(), format!("run/{file}"));
        workspace.write(&file, workspace.read(&file).replacen(whole, damaged, 1));
        fails(&["report", &workspace.at("run"), "--plots", "3"], 2, &[cause]);
    }
}

#[test]
fn redrawing_gives_the_same_files() {
    let workspace = Workspace::with(SMALL);
    workspace.run("first", &[]);
    workspace.run("second", &[]);
    fs::remove_file(workspace.path("second/report.html")).unwrap();
    json(&["report", &workspace.at("second"), "--plots", "1"]);
    json(&["report", &workspace.at("second"), "--plots", "0"]);
    workspace.assert_same("first", "second");
}

#[test]
fn no_text_in_a_plot_overlaps_or_runs_off_it() {
    let long = "an agent with a name that goes on and on for far too long";
    let workspace = Workspace::with(&format!(
        r#"
        runs = 2
        episodes = 20
        checkpoints = 3
        policies = false
        games = [
            {{ game = "nim(n)", for = {{ n = "1..45" }} }},
            {{ game = "g & nim(m) & nim(n)", for = {{ g = ["tic", "subtraction(3, [1,2,3,4,5,6,7])"], m = "1..2", n = 1 }} }},
            "tictactoe",
            "copies(misere(subtraction(2, [1,2,3,4,5,6,7,8])), 6)",
        ]
        agents = [{{ kind = "menace" }}, {{ kind = "random" }}, {{ kind = "q", name = "{long}", epsilon = [0.1, 0.2, 0.3] }}]
        "#
    ));
    json(&["run", &workspace.at("experiment.toml"), "--out", &workspace.at("out"), "--plots", "8"]);
    let plots = files(&workspace.path("out/plots"));
    for kind in ["grid_", "curves_", "exploitability_", "openings_", "agents", "until-sound"] {
        assert!(
            plots.iter().any(|plot| plot.file_name().unwrap().to_str().unwrap().starts_with(kind)),
            "{kind}"
        );
    }
    for plot in plots.iter().filter(|plot| plot.extension().unwrap() == "svg") {
        assert!(fs::read(plot.with_extension("png")).unwrap().starts_with(b"\x89PNG"));
        assert_text_is_clear(plot);
    }
}

#[test]
fn every_figure_has_the_size_that_is_asked_for_in_each_format() {
    let workspace =
        Workspace::with(&SMALL.replace("kind = \"q\"", "kind = \"q\"\nalpha = [0.5, 1]"));
    workspace.run("out", &[]);
    for (size, height) in [("3.5x2.5in", Some(240)), ("8.89cm", None)] {
        json(&["report", &workspace.at("out"), "--plots", "1", "--figure-size", size]);
        let plots = files(&workspace.path("out/plots"));
        assert!(plots.len() >= 3 * 8);
        for plot in plots.iter().filter(|plot| plot.extension().unwrap() == "svg") {
            assert_text_is_clear(plot);
            let png = png::Decoder::new(std::io::Cursor::new(
                fs::read(plot.with_extension("png")).unwrap(),
            ));
            let pixels = png.read_info().unwrap().info().size();
            assert_eq!((pixels.0, height.unwrap_or(pixels.1 / 4)), (4 * 336, pixels.1 / 4));
            // A point is a 72nd of an inch.
            let page = format!("/MediaBox [0 0 252 {}]", f64::from(pixels.1) * 0.75 / 4.0);
            let pdf = fs::read(plot.with_extension("pdf")).unwrap();
            assert!(String::from_utf8_lossy(&pdf).contains(&page), "{plot:?}");
        }
    }
    fails(&["report", &workspace.at("out"), "--figure-size", "6x4"], 2, &["unit"]);
}

fn assert_text_is_clear(path: &Path) {
    let svg = fs::read_to_string(path).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let number =
        |node: roxmltree::Node<'_, '_>, name| node.attribute(name).unwrap().parse::<f32>().unwrap();
    let view = document.root_element().attribute("viewBox").unwrap().split(' ').skip(2);
    let page = Vec::from_iter(view.map(|side| side.parse::<f32>().unwrap()));
    let mut boxes: Vec<(&str, [[f32; 2]; 2])> = Vec::new();
    for node in document.descendants().filter(|node| node.has_tag_name("text")) {
        let (text, size) = (node.text().unwrap().trim(), number(node, "font-size"));
        let file = if node.has_attribute("font-weight") {
            dejavu::sans::bold()
        } else {
            dejavu::sans::regular()
        };
        let font = FontRef::new(file).unwrap();
        let metrics = font.glyph_metrics(Size::new(size), LocationRef::default());
        let glyphs = text.chars().map(|letter| font.charmap().map(letter).unwrap_or_default());
        // Less a little, as kerning is left out.
        let width = 0.98 * glyphs.map(|glyph| metrics.advance_width(glyph).unwrap()).sum::<f32>();
        let along = match node.attribute("text-anchor") {
            Some("middle") => [-width / 2.0, width / 2.0],
            Some("end") => [-width, 0.0],
            _ => [0.0, width],
        };
        let across = [-size / 2.0, size / 2.0];
        let [xs, ys] =
            if node.has_attribute("transform") { [across, along] } else { [along, across] };
        let own = [xs.map(|x| x + number(node, "x")), ys.map(|y| y + number(node, "y"))];
        assert!(
            (0..2).all(|axis| own[axis][0] >= 0.0 && own[axis][1] <= page[axis]),
            "{text} runs off {path:?}"
        );
        for (other, its) in &boxes {
            let apart =
                (0..2).any(|axis| own[axis][1] <= its[axis][0] || its[axis][1] <= own[axis][0]);
            assert!(apart, "`{text}` and `{other}` overlap in {path:?}");
        }
        boxes.push((text, own));
    }
}

#[test]
fn equal_runs_give_equal_plots_in_every_format() {
    // Bands over the runs are see-through, which gives a PDF resources of its own.
    let workspace =
        Workspace::with("runs = 4\nepisodes = 50\ngames = ['hexapawn']\nagents = ['q', 'menace']");
    for out in ["first", "second"] {
        workspace.cgames(&["run", "experiment.toml", "--out", out]).success();
    }
    assert!(workspace.path("first/plots/curves_1-hexapawn.pdf").exists());
    workspace.assert_same("first", "second");
}
