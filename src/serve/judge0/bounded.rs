//! Reads JSON of a bounded number of values. In memory a small value takes many times the bytes of its text.

use std::cell::Cell;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

/// A full batch with every field has about 500.
pub const MOST_VALUES: usize = 10_000;

pub fn object(json: &[u8]) -> serde_json::Result<Map<String, Value>> {
    let mut reader = serde_json::Deserializer::from_slice(json);
    let value = Counted(&Cell::new(0)).deserialize(&mut reader)?;
    reader.end()?;
    match value {
        Value::Object(object) => Ok(object),
        _ => Err(Error::custom("this is another kind of value")),
    }
}

/// Holds how many values have been read.
#[derive(Clone, Copy)]
struct Counted<'a>(&'a Cell<usize>);

impl<'de> DeserializeSeed<'de> for Counted<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<Value, D::Error> {
        self.0.set(self.0.get() + 1);
        match self.0.get() > MOST_VALUES {
            true => Err(Error::custom(format!("more than {MOST_VALUES} values"))),
            false => value.deserialize_any(self),
        }
    }
}

impl<'de> Visitor<'de> for Counted<'_> {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element_seed(self).transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut object = Map::new();
        while let Some(name) = entries.next_key()? {
            object.insert(name, entries.next_value_seed(self)?);
        }
        Ok(object.into())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_kind_of_value_is_read_and_counted() {
        let all = json!({"a": [null, true, -1, u64::MAX, 0.5, "é\n"], "b": {"c": {}}});
        assert_eq!(json!(object(all.to_string().as_bytes()).unwrap()), all);
        let holding = |items: usize| json!({"a": vec![json!({}); items]}).to_string();
        assert!(object(holding(MOST_VALUES - 2).as_bytes()).is_ok());
        let refusal = object(holding(MOST_VALUES - 1).as_bytes()).unwrap_err();
        assert!(refusal.to_string().contains("more than 10000 values"));
        for faulty in ["[]", "{} {}", "{\"a\": ", &"{\"a\":".repeat(5000)] {
            assert!(object(faulty.as_bytes()).is_err(), "{faulty}");
        }
    }
}
