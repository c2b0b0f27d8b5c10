//! A made-up recorder. It passes on only what the real one would, given all that the session has asked of it.

use std::collections::BTreeMap;
use streamgauge::meter::Interest;
use streamgauge::session::{ChannelFact, ChannelId, Fact, Observation, Opening, Step, Update};

/// A channel of the page's, with the number that the session knows it by while it is recorded.
struct Channel {
    opening: Opening,
    headers: Option<Observation>,
    recorded_as: Option<ChannelId>,
}

#[derive(Default)]
pub struct Recorder {
    is_following: bool,
    awaits_text: bool,
    channels: BTreeMap<ChannelId, Channel>,
    count: ChannelId,
}

impl Recorder {
    /// `is_revealed` is for a frame in which hidden text shows, which is seen only where it is looked for.
    pub fn record(&mut self, Observation(at, fact): Observation, is_revealed: bool) -> Vec<Observation> {
        match fact {
            Fact::Acted(..) | Fact::Watching => self.is_following = true,
            Fact::Frame(_) if !self.is_following || (is_revealed && !self.awaits_text) => return Vec::new(),
            Fact::Opened(id, opening) => {
                self.is_following |= opening.interest > Interest::StreamingType;
                self.channels.insert(id, Channel { opening: *opening, headers: None, recorded_as: None });
                return self.adopt(id, at.0, false);
            }
            Fact::Channel(id, fact) => {
                let mut observations = self.adopt(id, at.0, true);
                let channel = self.channels.get_mut(&id).unwrap();
                if matches!(fact, ChannelFact::Headers(_)) {
                    channel.headers = Some(Observation(at, Fact::Channel(id, fact.clone())));
                }
                observations.extend(channel.recorded_as.map(|id| Observation(at, Fact::Channel(id, fact))));
                return observations;
            }
            _ => {}
        }
        vec![Observation(at, fact)]
    }

    /// A channel that is not recorded yet is opened while a Send is followed.
    fn adopt(&mut self, id: ChannelId, at: f64, is_late: bool) -> Vec<Observation> {
        let channel = self.channels.get_mut(&id).unwrap();
        if channel.recorded_as.is_some() || !self.is_following {
            return Vec::new();
        }
        self.count += 1;
        channel.recorded_as = Some(self.count);
        let opening =
            Opening { is_standing: channel.opening.is_standing || is_late, ..channel.opening.clone() };
        let mut facts = vec![Fact::Opened(self.count, Box::new(opening))];
        if let Some(Observation(_, Fact::Channel(_, headers))) = &channel.headers {
            facts.push(Fact::Channel(self.count, headers.clone()));
        }
        facts.into_iter().map(|fact| Observation(streamgauge::units::Millis(at), fact)).collect()
    }

    pub fn obey(&mut self, step: &Step) {
        (self.is_following, self.awaits_text) = (step.is_following, step.awaits_text);
        for update in &step.updates {
            if let Update::Released(id) = update {
                let released = self.channels.values_mut().filter(|channel| channel.recorded_as == Some(*id));
                released.for_each(|channel| channel.recorded_as = None);
            }
        }
    }
}
