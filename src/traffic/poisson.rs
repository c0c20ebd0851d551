use super::profile::{Piece, Profile};
use crate::random::{Random, StreamKey};
use crate::units::Time;

/// The expected number of arrivals in a slice. Each slice has its own random streams.
pub(super) const SLICE: u64 = 1024;

/// Random moments that follow a profile.
///
/// It draws arrivals at a rate of one and then stretches time to fit. Quiet time therefore costs nothing, and a
/// change of rate moves the same arrivals closer together in place of drawing new ones.
#[derive(Clone)]
pub(super) struct Poisson {
    profile: Profile,
    piece: Piece,
    key: StreamKey,
    random: Random,
    count: f64,
    slice_end: f64,
    pub slice: u64,
}

impl Poisson {
    pub fn new(profile: Profile, key: StreamKey) -> Self {
        let random = key.child(0).stream();
        Self { profile, piece: Piece::default(), key, random, count: 0.0, slice_end: SLICE as f64, slice: 0 }
    }

    #[inline(always)]
    pub fn next(&mut self) -> Time {
        self.count += self.random.exponential();
        while self.count >= self.slice_end {
            self.start_next_slice();
        }
        if self.count >= self.piece.count_at_end {
            let Some(piece) = self.profile.piece_at(self.count) else { return Time::NEVER };
            self.piece = piece;
        }
        self.piece.time_of(self.count)
    }

    /// Goes to the start of the slice that holds `time`, from which the same moments follow as without the skip.
    pub fn skip_towards(&mut self, time: Time) {
        self.slice = self.profile.expected_by(time) as u64 / SLICE;
        (self.random, self.piece) = (self.key.child(self.slice).stream(), Piece::default());
        (self.count, self.slice_end) = ((self.slice * SLICE) as f64, ((self.slice + 1) * SLICE) as f64);
    }

    #[cold]
    fn start_next_slice(&mut self) {
        self.slice += 1;
        self.random = self.key.child(self.slice).stream();
        self.count = self.slice_end + self.random.exponential();
        self.slice_end += SLICE as f64;
    }
}
