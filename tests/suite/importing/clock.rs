//! The span's clock, and how an import sets it.

use serde_json::json;
use tepid::units::Time;

use super::{read, sample};
use crate::support::{Draft, assert_says, assert_within, on};

fn hours(draft: &Draft) -> Vec<f64> {
    draft.arrivals().iter().map(|arrival| arrival.at.per(Time::HOUR)).collect()
}

#[test]
fn an_import_starts_the_span_at_its_first_request() {
    // 3 March 2031 is a Monday. The first table's empty row holds no request.
    for (text, start) in [
        ("time,count\n2031-03-08 22:00,0\n2031-03-08 23:00,2\n2031-03-09 00:00,1", Some(json!("Sat 23:00"))),
        ("time\n2031-03-04T00:10:07.5+01:00\n2031-03-04T00:20:00+01:00", Some(json!("Mon 23:10:07"))),
        (&sample("apache.log"), Some(json!("Mon 08:15:40"))),
        ("offset_s\n0.3\n7.1\n9.4", None),
    ] {
        assert_eq!(read(text).document.get("start"), start.as_ref(), "{text}");
    }
}

#[test]
fn schedules_go_by_the_clock_and_intervals_by_the_span() {
    let friday = on("lambda").set("duration: 3d, start: 'Fri 16:30', warm.cron.jitter: 0s");
    // Friday at 17:00, then Monday at 09:00.
    assert_eq!(hours(&friday.set("warm.cron.schedule: '0 9,17 * * 1-5'")), [0.5, 64.5]);
    assert_eq!(hours(&friday.traffic("fan-out, schedule: '0 0 * * 0'")), [31.5]);
    assert_eq!(hours(&friday.set("warm.cron.every: 2d")), [0.0, 48.0]);
    assert_says(&friday.set("start: 'Fri 24:00'").refusal(), "such as Tue 14:30");
}

#[test]
fn daily_traffic_goes_by_the_clock() {
    let weekdays = on("lambda").set("start: 'Fri 18:00'").traffic("daily, rate: 5/h, swing: 0, weekend: 0");
    let expected = |span: &str| weekdays.set(&format!("duration: {span}")).scenario().expected_requests();
    // 5 an hour over the week is 7 an hour on weekdays. Friday has 6 hours left, and Monday begins after 54.
    for (span, requests) in [("6h", 42.0), ("54h", 42.0), ("55h", 49.0), ("7d", 840.0), ("174h", 882.0)] {
        assert_within(expected(span), requests, 1e-6);
    }
}

#[test]
fn moments_are_named_by_the_clock() {
    let saturday_night = Time::DAY * 5 + Time::HOUR * 23;
    let named = [0, 1, 25, 145].map(|hour| (Time::HOUR * hour).clock(saturday_night, Time::MINUTE));
    assert_eq!(named, ["Sat 23:00", "Sun 00:00", "Mon 00:00", "Day 8 00:00"]);
}
