//! Each platform in its cheapest setup that meets the target.

use serde_json::{Value, json};

use super::judge::Judge;
use super::searcher::Searcher;
use super::{Candidate, RUNS_ON_EACH};
use crate::knob::Problem;
use crate::platform::PlatformKind;
use crate::report::Precision;
use crate::scenario::{Document, Variant};
use crate::study::lab::Lab;

/// One option for each platform on sale that can run the app.
///
/// What only the scenario's own platform charges for, such as a gateway, is taken off it so that like meets like. The
/// scenario as written then comes first.
pub async fn compare_platforms(lab: &impl Lab, document: &Document) -> Result<Vec<Variant>, Problem> {
    let own = document.platform_kind()?;
    let extras = own.about().extras.iter().map(|key| format!("platform.{key}"));
    let extras: Vec<String> = extras.filter(|path| document.get(path).is_some_and(|value| value != "none")).collect();
    let without_extras = |variant: Variant| extras.iter().fold(variant, |it, path| it.and(path, json!("none")));
    let judge = Judge::new(&document.with(&without_extras(Variant::default()))?, None)?;
    let kinds: Vec<PlatformKind> = PlatformKind::ALL.iter().copied().filter(|kind| !kind.about().historical).collect();
    let mut variants = Vec::from_iter((!extras.is_empty()).then(|| Variant::new("As written", Value::Null)));
    for (index, &kind) in kinds.iter().enumerate() {
        let Some(space) = judge.space(lab, kind).await? else { continue };
        let mut searcher = Searcher::new(lab, &judge, Vec::new(), Precision::Rough);
        let show = |_: &Searcher<_>, done: f64| lab.progress((index as f64 + done.min(1.0)) / kinds.len() as f64);
        searcher.explore(&space, RUNS_ON_EACH, &show).await?;
        // One that meets the target only as the assumptions stand is still better than one that never does.
        let meets = searcher.candidates.iter().filter(|it| it.report.target.met && searcher.winner.is_none());
        let cheapest = meets.min_by(|a, b| a.report.cost().total_cmp(&b.report.cost()));
        let Some(Candidate { variant, .. }) = cheapest.or(searcher.leader().map(|it| &searcher.candidates[it])) else {
            continue;
        };
        // Naming the platform keeps the option on it when the base moves.
        let start = match kind == own {
            true => without_extras(Variant::new(kind.label(), json!({"platform": document.platform_named(own)}))),
            false => Variant::new(kind.label(), Value::Null),
        };
        variants.push(variant.set.iter().fold(start, |it, (path, value)| it.and(path, value.clone())));
    }
    Ok(variants)
}
