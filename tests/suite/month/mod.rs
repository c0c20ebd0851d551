//! The answer is the month that a running service gets, whatever stretch the charts show.

mod agreement;
mod heavy;
mod invariance;
mod one_off;
mod recurring;
