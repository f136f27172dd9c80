//! The trait that a user's states implement.

use std::any::Any;
use std::fmt::Debug;

use crate::error::Result;
use crate::world::context::Context;
use crate::world::state_hash::StateHasher;

/// A state of a [`StateMachine`](crate::StateMachine): an enum with a variant for each, or a type for each.
///
/// Its hooks run on behalf of the machine's [node](Context::node). If one returns an error or panics, that is reported
/// and the machine is switched off.
#[allow(unused_variables)]
pub trait State: Any + Debug {
    /// Called when it becomes the current state.
    fn enter(&mut self, cx: &mut Context) -> Result {
        Ok(())
    }

    /// Called every tick while it is the current state, from the tick after it became so, in tree order among the
    /// behaviours. The default goes to [sleep](Context::sleep) until the next change, so that the world can be idle.
    fn update(&mut self, cx: &mut Context) -> Result {
        cx.sleep();
        Ok(())
    }

    /// Called when it is replaced or popped, or its node is despawned.
    fn exit(&mut self, cx: &mut Context) -> Result {
        Ok(())
    }

    /// Called when another state is pushed over it.
    fn suspend(&mut self, cx: &mut Context) -> Result {
        Ok(())
    }

    /// Called when the state over it is popped.
    fn resume(&mut self, cx: &mut Context) -> Result {
        Ok(())
    }

    /// The name in dumps, asked for once. By default it is that of its variant or type: `WindUp` is `wind-up`.
    fn name(&self) -> String {
        kebab_case(&format!("{self:?}"))
    }

    /// Adds its own fields to the state hash, which covers its name and time already.
    fn hash_state(&self, hasher: &mut StateHasher) {}
}

/// The identifier that `text` starts with, in lower case with hyphens.
fn kebab_case(text: &str) -> String {
    let (mut name, mut is_in_word) = (String::new(), false);
    for letter in text.chars().take_while(|&letter| letter.is_alphanumeric() || letter == '_') {
        if letter.is_uppercase() && is_in_word {
            name.push('-');
        }
        name.extend(letter.to_lowercase());
        is_in_word = letter.is_lowercase() || letter.is_numeric();
    }
    name
}
