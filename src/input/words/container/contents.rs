//! The values that a container holds at one moment.

use std::collections::HashMap;

use crate::input::arithmetic::Value;
use crate::input::choices::{Choices, Rng};
use crate::input::data::{Cell, Data};

/// An item is a number, or a string with its length as the value.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Item {
    pub value: Value,
    pub text: Option<Box<[u8]>>,
}

impl Item {
    pub fn at(data: &Data, cell @ (var, row): Cell) -> Option<Self> {
        let text = data.columns[var].text(row).map(Box::from);
        Some(Self {
            value: data.get(cell)?,
            text,
        })
    }

    pub fn number(value: Value) -> Self {
        Self { value, text: None }
    }
}

#[derive(Default)]
pub struct Contents {
    /// This counts the copies of every item that was ever added. It is never iterated, so its order
    /// cannot affect an input.
    copies: HashMap<Item, usize>,
    /// The items stand here in the order of adding. One that is removed from the middle stays until
    /// a search meets it, which keeps every step quick.
    added: Vec<Item>,
    size: usize,
}

impl Contents {
    pub fn size(&self) -> usize {
        self.size
    }

    pub fn holds(&self, item: &Item) -> bool {
        self.copies.get(item).is_some_and(|&copies| copies > 0)
    }

    pub fn ever_held(&self, item: &Item) -> bool {
        self.copies.contains_key(item)
    }

    /// Returns the latest item that is still there, which is the top of a stack.
    pub fn latest(&self) -> Option<&Item> {
        self.added.last()
    }

    pub fn add(&mut self, item: Item) {
        *self.copies.entry(item.clone()).or_default() += 1;
        self.added.push(item);
        self.size += 1;
    }

    /// Removes one copy of `item`, if there is any.
    pub fn remove(&mut self, item: &Item) {
        let Some(copies) = self.copies.get_mut(item).filter(|copies| **copies > 0) else {
            return;
        };
        *copies -= 1;
        self.size -= 1;
        self.added.pop_if(|last| last == item);
        self.uncover_latest();
    }

    fn uncover_latest(&mut self) {
        while self.added.last().is_some_and(|last| !self.holds(last)) {
            self.added.pop();
        }
    }

    /// Returns a random item that is there.
    pub fn any(&mut self, rng: &mut Rng) -> Option<Item> {
        while self.size > 0 {
            let index = rng.index(self.added.len());
            if self.holds(&self.added[index]) {
                return Some(self.added[index].clone());
            }
            self.added.swap_remove(index);
            self.uncover_latest();
        }
        None
    }
}
