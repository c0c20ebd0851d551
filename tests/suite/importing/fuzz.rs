//! Damaged copies of good input, which each parser must read or refuse without a panic.
//!
//! For a longer search, set `TEPID_FUZZ` to the number of cases for each parser.

use std::panic::{AssertUnwindSafe, catch_unwind};

use tepid::import::{Choices, Topic};
use tepid::random::{Random, StreamKey};
use tepid::scenario::view::View;
use tepid::scenario::{Scenario, gallery, link};
use tepid::traffic::{SpanStart, Trace};
use tepid::units::{Money, Unit};

use super::{answers, read, sample, try_files};

/// Marks that parsers look for, and values at their edges. Spaces part them.
const TOKENS: &str = "\n \r \t \0 \" ' , ; : . - + / \\ [ ] { } ( ) # * & ! = $ % ${ ${self:provider} --cpu= é \u{a0} \
    \u{feff} 😀 İ 0 00 1 -1 13 24 60 255 65536 1970 2199 4294967295 9223372036854775807 99999999999999999999 0.0000001 \
    1e308 1e-308 1e12 NaN inf null true Z +23:59 PM ms d /s K Mi 01/02/2031 1.200 */0";

fn below(count: usize, random: &mut Random) -> usize {
    (random.uniform() * count as f64) as usize
}

fn pick<'a, T>(items: &'a [T], random: &mut Random) -> &'a T {
    &items[below(items.len(), random)]
}

fn damage(bytes: &mut Vec<u8>, seeds: &[Vec<u8>], random: &mut Random) {
    let token = pick(&TOKENS.split(' ').chain([" "]).collect::<Vec<_>>(), random).as_bytes();
    let at = below(bytes.len() + 1, random);
    let near = (at + below(40, random)).min(bytes.len());
    let next = |from: usize, test: fn(&u8) -> bool| from + bytes[from..].iter().take_while(|it| test(it)).count();
    let number = next(at, |it| !it.is_ascii_digit());
    let (range, new) = match below(10, random) {
        0 => (at..near, Vec::new()),
        1 => (at..bytes.len(), Vec::new()),
        2 => (at..at, bytes[at..near].repeat(below(30, random))),
        3 => (at..near.min(at + 1), vec![below(256, random) as u8]),
        4 => (at..at, token.into()),
        5 => (at..next(at, u8::is_ascii_alphanumeric), token.into()),
        6 => {
            let lines: Vec<_> = pick(seeds, random).split_inclusive(|it| *it == b'\n').collect();
            let line_start = (next(at, |it| *it != b'\n') + 1).min(bytes.len());
            (line_start..line_start, pick(&lines, random).to_vec())
        }
        7 => (number..(number + 1).min(bytes.len()), vec![b'0' + below(10, random) as u8]),
        _ => (number..next(number, u8::is_ascii_digit), token.into()),
    };
    bytes.splice(range, new);
}

/// `parse` says whether it took the input. Both outcomes must occur, or the cases reach too little.
fn fuzz(seeds: &[Vec<u8>], cases: u64, parse: impl Fn(&[u8], &mut Random) -> bool) {
    let cases = std::env::var("TEPID_FUZZ").map_or(cases, |cases| cases.parse().expect("TEPID_FUZZ is a number"));
    let (mut outcomes, mut panics) = ([0; 2], Vec::new());
    for case in 0..cases {
        let mut random = StreamKey::new(case).stream();
        let mut bytes = pick(seeds, &mut random).clone();
        (0..=below(4, &mut random)).for_each(|_| damage(&mut bytes, seeds, &mut random));
        match catch_unwind(AssertUnwindSafe(|| parse(&bytes, &mut random))) {
            Ok(is_taken) => outcomes[usize::from(is_taken)] += 1,
            Err(_) => panics.push(bytes),
        }
    }
    let shortest = panics.iter().min_by_key(|bytes| bytes.len()).map(|bytes| bytes.escape_ascii().to_string());
    assert_eq!(shortest, None, "{} inputs panic", panics.len());
    assert!(!outcomes.contains(&0), "refused and taken: {outcomes:?}");
}

fn samples(folder: &str) -> Vec<Vec<u8>> {
    let entries = std::fs::read_dir(format!("{}/tests/samples/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()).collect();
    paths.sort();
    paths.iter().map(|path| std::fs::read(path).unwrap()).collect()
}

/// Answers that take a case past the questions, some of the time.
fn some_answers(random: &mut Random) -> Choices {
    let all = [
        (Topic::TimeUnit, *pick(&["s", "week", "spreadsheet"], random)),
        (Topic::DateOrder, *pick(&["dmy", "mdy"], random)),
        (Topic::Zone, "-23:59"),
        (Topic::Count, *pick(&["all", "rows"], random)),
        (Topic::Unit, *pick(&["count", "per-day"], random)),
        (Topic::Step, *pick(&["1s", "1.5s", "5m", "900w"], random)),
        (Topic::Decimal, *pick(&["point", "comma"], random)),
        (Topic::DurationUnit, *pick(&["us", "s"], random)),
    ];
    answers(&all.into_iter().filter(|_| below(4, random) == 0).collect::<Vec<_>>())
}

/// Whatever is imported must be a scenario, with figures that are numbers.
fn imports(file: &[u8], choices: &Choices) -> bool {
    let Ok(imported) = try_files(&[file], choices) else { return false };
    Scenario::read(&imported.document).unwrap();
    let facts = imported.preview.facts();
    assert!(!facts.iter().any(|(_, text)| text.contains("NaN") || text.contains("inf")), "{facts:?}");
    true
}

#[test]
fn logs_are_read_or_refused() {
    // The second file stops the import before it simulates, which is most of its time.
    fuzz(&samples(""), 1500, |file, random| {
        let stop = try_files(&[file, b"tepid trace 1\n"], &some_answers(random)).map(drop).unwrap_err();
        stop.to_string().contains("trace file is damaged")
    });
}

#[test]
fn logs_make_a_scenario_or_are_refused() {
    fuzz(&samples(""), 60, |file, random| imports(file, &some_answers(random)));
}

#[test]
fn config_makes_a_scenario_or_is_refused() {
    fuzz(&samples("config"), 200, |file, _| imports(file, &Choices::default()));
}

#[test]
fn a_trace_plays_in_order_or_is_refused() {
    let seeds = ["apache.log", "alb.log", "counts.csv"].map(|name| read(sample(name)).trace.unwrap().bytes().into());
    fuzz(&seeds, 3000, |file, _| {
        Trace::from_bytes(file.into()).inspect(|trace| assert!(trace.moments().take(200).is_sorted())).is_ok()
    });
}

#[test]
fn a_profile_plays_in_order_or_is_refused() {
    let profile = |name| read(sample(name)).document.get("traffic.imported.profile").unwrap().as_str().unwrap().into();
    fuzz(&["apache.log", "counts.csv"].map(profile), 500, |text, _| {
        let draft = crate::support::on("lambda").traffic("recorded");
        let document = draft.put("traffic.users.profile", String::from_utf8_lossy(text).into()).document();
        let Ok(Scenario { options, .. }) = Scenario::read(&document) else { return false };
        assert!(options[0].workload.arrivals(options[0].workload.measured_on).take(2000).is_sorted_by_key(|it| it.at));
        true
    });
}

#[test]
fn a_quantity_is_refused_or_has_a_spelling_that_can_be_read() {
    let seeds = ["1h 30m", "0.5ms", "1,000/30d", "2/m", "1.5GiB", "30%", "0.25 vCPU", "$0.000016", "Tue 09:30:05"];
    let units = [Unit::Time, Unit::Rate, Unit::Size, Unit::Count, Unit::Number, Unit::Share, Unit::Vcpus];
    fuzz(&seeds.map(Vec::from), 3000, |text, _| {
        let text = String::from_utf8_lossy(text);
        let spellings = units.iter().filter_map(|unit| Some((unit, unit.read(&text).ok()?.1)));
        let count = spellings.inspect(|(unit, spelled)| assert!(unit.read(spelled).is_ok(), "{text}")).count();
        let start = SpanStart::parse(&text).inspect(|it| assert_eq!(SpanStart::parse(&it.spelled()), Some(*it)));
        Money::parse_rate(&text).is_ok() || start.is_some() || count > 0
    });
}

#[test]
fn a_link_opens_or_is_refused() {
    let frozen: serde_json::Value = serde_json::from_str(include_str!("../../links/v1.json")).unwrap();
    let links = frozen.as_array().unwrap().iter().map(|it| it["link"].as_str().unwrap().into());
    let seeds: Vec<_> = links.chain(gallery::all().keys().map(|name| format!("#{name}").into())).collect();
    fuzz(&seeds, 3000, |text, _| {
        let text = String::from_utf8_lossy(text);
        View::of_link(&text);
        link::decode(&text).is_ok()
    });
}
