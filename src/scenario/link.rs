//! A scenario in a link's fragment: `#v1.` and then its JSON, compressed with zlib, in URL-safe base64; or `#NAME` for
//! an example. A [`View`](super::view::View) may follow either.

use base64::engine::GeneralPurpose;
use base64::engine::general_purpose::NO_PAD;
use base64::{Engine, alphabet};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use percent_encoding::percent_decode_str;

use super::{Document, MAX_BYTES, VERSION, gallery, limits};
use crate::edition::Edition;
use crate::knob::{Problem, unknown};

/// The longest link that chat tools are known to carry whole.
pub const CHAT_LIMIT: usize = 2000;

/// A cut, or an added `_` or `-`, leaves stray bits at the end. The zlib checksum judges what comes before them.
const BASE64: GeneralPurpose = GeneralPurpose::new(&alphabet::URL_SAFE, NO_PAD.with_decode_allow_trailing_bits(true));

/// The fragment, with its `#`. It holds the whole scenario.
pub fn encode(document: &Document) -> Result<String, Problem> {
    let json = document.pinned().as_value().to_string();
    limits::check_bytes(json.len())?;
    Ok(format!("#v{VERSION}.{}", BASE64.encode(compress_to_vec_zlib(json.as_bytes(), 9))))
}

/// The short name of an unchanged example, and otherwise what [`encode`] gives.
pub fn shortest(document: &Document) -> Result<String, Problem> {
    match gallery::namesake(document).filter(|(_, example)| example.pinned() == document.pinned()) {
        Some((name, _)) => Ok(format!("#{name}")),
        None => encode(document),
    }
}

/// What comes before the `#`.
pub fn page_of(link: &str) -> &str {
    link.split_once('#').map_or(link, |(page, _)| page)
}

pub fn fragment_of(link: &str) -> &str {
    link.split_once('#').map_or(link, |(_, fragment)| fragment).trim()
}

/// Chat tools add punctuation to the end of a link.
pub(super) fn unpunctuated(part: &str) -> &str {
    part.trim_end_matches(|c: char| !c.is_ascii_alphanumeric())
}

/// Takes a whole link or its fragment.
pub fn decode(link: &str) -> Result<Document, Problem> {
    let scenario = percent_decode_str(fragment_of(link).split('&').next().unwrap_or_default()).decode_utf8_lossy();
    let parts = scenario.strip_prefix('v').map(|rest| rest.split_once('.').unwrap_or((rest, "")));
    let document = match parts.map(|(version, payload)| (version.parse::<u64>(), payload)) {
        Some((Ok(VERSION), payload)) => unpack(payload)?,
        Some((Ok(newer), _)) if newer > VERSION => {
            let message =
                format!("this link is from a newer Tepid (version {newer}); this one reads version {VERSION}");
            return Err(Problem::new("", message));
        }
        _ => example(&scenario)?,
    };
    let latest = Edition::latest().id.as_str();
    match document.get("edition").and_then(|id| id.as_str()).filter(|id| *id > latest) {
        Some(id) => {
            Err(Problem::new("", format!("this link is from a newer Tepid (edition {id}); this one has {latest}")))
        }
        None => Ok(document),
    }
}

fn cut_short() -> Problem {
    Problem::new("", "this link is cut short: copy the whole of it")
}

fn example(written: &str) -> Result<Document, Problem> {
    let name = unpunctuated(written);
    let stem = format!("{name}-");
    if written.starts_with(&stem) && gallery::all().keys().any(|longer| longer.starts_with(&stem)) {
        return Err(cut_short());
    }
    gallery::all().get(name).cloned().ok_or_else(|| {
        let shown: String = name.chars().take(40).collect();
        let nearest = unknown("example", &shown, gallery::all().keys().map(String::as_str));
        Problem::new("", format!("this link holds no scenario: {nearest}"))
    })
}

fn unpack(payload: &str) -> Result<Document, Problem> {
    let damaged = || Problem::new("", "this link is damaged: part of it has been changed");
    // As `unpunctuated`, but `-` and `_` are digits here.
    let payload = payload.trim_end_matches(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_');
    // A last group of one character holds no whole byte.
    let usable = payload.len() - usize::from(payload.len() % 4 == 1);
    let bytes = BASE64.decode(&payload.as_bytes()[..usable]).map_err(|_| damaged())?;
    let json = decompress_to_vec_zlib_with_limit(&bytes, MAX_BYTES).map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => limits::too_large(),
        TINFLStatus::FailedCannotMakeProgress | TINFLStatus::NeedsMoreInput => cut_short(),
        _ => damaged(),
    })?;
    serde_json::from_slice(&json).map_err(|_| damaged())
}

impl Document {
    /// The same scenario under `edition`, if that is newer than the one that it names.
    pub fn updated_to(&self, edition: &Edition) -> Option<Self> {
        self.get("edition").and(self.edition().ok()).filter(|own| own.id < edition.id)?;
        let mut updated = self.clone();
        updated.0["edition"] = edition.id.as_str().into();
        Some(updated)
    }
}
