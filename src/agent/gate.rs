//! May the model make this call?

use super::loaded::{Reason, Via};
use super::{Agent, Definitions, reply};

impl Agent {
    /// Why the model's direct call is denied, if its request did not offer the tool. A denial loads the tool.
    ///
    /// Calls made by code never come here.
    pub fn gate(&mut self, name: &str, definitions: Definitions) -> Option<String> {
        let tool = self.catalog.deferrable_position(name)?;
        let was_offered = !self.deferring || self.history.last_request_had(name);
        if was_offered || self.loaded.get(name).is_some_and(|load| load.shown) {
            // A tool in use stays, should a new server or setting defer it later.
            self.loaded.load(name, Reason::Call, Via::List);
            return None;
        }
        let may_proxy = self.loaded.get(name).map_or(self.proxies(), |load| load.via != Via::List);
        let schema = may_proxy.then(|| definitions(tool).schema_line()).flatten();
        self.loaded.load(name, Reason::Call, if schema.is_some() { Via::Reply } else { Via::List });
        Some(reply::denial(name, schema.as_deref()))
    }
}
