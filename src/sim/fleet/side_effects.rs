//! What a request does beyond its own work: it waits for backends, and it leaks memory.

use super::Fleet;
use crate::sim::processor::JobId;
use crate::sim::{App, Backend, Call, Readings, Slot};
use crate::units::{Size, Time};

impl Fleet {
    /// `memory` is that of one instance.
    pub(in crate::sim) fn equip(&mut self, backends: Vec<Box<dyn Backend>>, app: &App, memory: Size) {
        let room = memory.0.saturating_sub(app.memory.unwrap_or_default().0);
        self.leak_limit = room.checked_div(app.leak.0).unwrap_or(u64::MAX);
        // Pings, which come last, do neither.
        let layers = self.demands.len() - 1;
        for (layer, demand) in self.demands[..layers].iter_mut().enumerate() {
            demand.has_side_effects = app.leak.0 > 0 || backends.iter().any(|backend| backend.is_called_by(layer));
        }
        self.backends = backends;
        if self.running_until > Time::ZERO {
            for slot in 0..self.instances.len() {
                self.instances[slot].leaks = self.draw_leaks();
            }
        }
    }

    /// What an instance that is running already has leaked.
    pub(super) fn draw_leaks(&mut self) -> u64 {
        if self.leak_limit == u64::MAX { 0 } else { (self.leak_limit as f64 * self.random.uniform()) as u64 }
    }

    /// A request with no side effects of its own comes here too, in case its instance is being killed.
    #[inline(never)]
    pub(super) fn run_with_side_effects(&mut self, slot: Slot, id: JobId, has_side_effects: bool) {
        let (instance, job) = (&mut self.instances[slot], &mut self.jobs[id]);
        let was_sound = instance.leaks <= self.leak_limit;
        instance.leaks += u64::from(has_side_effects);
        let is_sound = instance.leaks <= self.leak_limit;
        let call = Call { layer: job.request.layer.into(), now: self.now, deadline: job.deadline };
        for backend in self.backends.iter_mut().filter(|it| is_sound && has_side_effects && it.is_called_by(call.layer))
        {
            let wait = backend.call(call);
            job.length = (job.length + wait.time).min(Time::NEVER);
            job.failed |= wait.failed;
        }
        instance.processor.start(id, &mut self.jobs, self.now);
        if !is_sound {
            instance.processor.abort(&mut self.jobs, self.now);
            instance.limit = 0;
            self.kills += u64::from(was_sound);
        }
    }

    pub(in crate::sim) fn read_gauges(&mut self) -> Readings {
        self.backends.iter_mut().flat_map(|backend| backend.gauges(self.now)).collect()
    }

    pub(in crate::sim) fn read_backend_totals(&mut self) -> Readings {
        self.backends.iter_mut().flat_map(|backend| backend.totals(self.now)).collect()
    }
}
