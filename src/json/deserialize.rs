//! Lets serde fill a type from a parsed text. Its error says nothing, because serde's messages would bring all of
//! Rust's number formatting into the engine, and the only writer of these texts is our own typed host.

use super::{Parser, Value};
use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};
use std::fmt;
use std::vec::IntoIter;

/// `None` if the text is no JSON, or not that of a `T`.
pub fn from_str<T: DeserializeOwned>(text: &str) -> Option<T> {
    T::deserialize(Parser::default().parse(text).ok()?.root()).ok()
}

#[derive(Debug)]
pub struct Mismatch;

type Result<T> = std::result::Result<T, Mismatch>;

impl fmt::Display for Mismatch {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("the JSON has another shape")
    }
}

impl std::error::Error for Mismatch {}

impl de::Error for Mismatch {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }
}

/// Each asks for one kind of value, so that no type gets code for the kinds that it cannot be.
macro_rules! read_as {
    ($($($method:ident)+ => |$value:ident, $visitor:ident| $read:expr;)+) => {
        $($(fn $method<V: Visitor<'de>>(self, $visitor: V) -> Result<V::Value> {
            let $value = self;
            $read
        })+)+
    };
}

impl<'de> de::Deserializer<'de> for Value<'_> {
    type Error = Mismatch;

    read_as! {
        deserialize_any => |_value, _visitor| Err(Mismatch);
        deserialize_ignored_any => |_value, visitor| visitor.visit_unit();
        deserialize_bool => |value, visitor| visitor.visit_bool(value.is_true());
        deserialize_u16 deserialize_u32 => |value, visitor| visitor.visit_u32(value.number().ok_or(Mismatch)? as u32);
        deserialize_f64 => |value, visitor| visitor.visit_f64(value.number().ok_or(Mismatch)?);
        deserialize_string => |value, visitor| visitor.visit_string(value.to_text());
        deserialize_seq => |value, visitor| visitor.visit_seq(Children::of(value));
        deserialize_option => |value, visitor| if value.exists() { visitor.visit_some(value) } else { visitor.visit_none() };
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value> {
        visitor.visit_map(Children::of(self))
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value> {
        visitor.visit_enum(self)
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u64 f32 char str bytes byte_buf unit unit_struct tuple_struct map identifier
    }
}

struct Children<'a>(IntoIter<Value<'a>>);

impl<'a> Children<'a> {
    fn of(value: Value<'a>) -> Self {
        Self(value.children().collect::<Vec<_>>().into_iter())
    }
}

impl<'de> de::SeqAccess<'de> for Children<'_> {
    type Error = Mismatch;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.0.next().map(|item| seed.deserialize(item)).transpose()
    }
}

impl<'de> de::MapAccess<'de> for Children<'_> {
    type Error = Mismatch;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let key = self.0.as_slice().first().map(|member| StrDeserializer::new(member.key()));
        key.map(|key| seed.deserialize(key)).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        seed.deserialize(self.0.next().ok_or(Mismatch)?)
    }
}

/// A variant is its name, or an object whose one key is its name.
impl<'de> de::EnumAccess<'de> for Value<'_> {
    type Error = Mismatch;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        let (name, content) = self.children().next().map_or((self.word(), self), |only| (only.key(), only));
        Ok((seed.deserialize(StrDeserializer::new(name))?, content))
    }
}

impl<'de> de::VariantAccess<'de> for Value<'_> {
    type Error = Mismatch;

    fn unit_variant(self) -> Result<()> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(Children::of(self))
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Result<V::Value> {
        visitor.visit_map(Children::of(self))
    }
}

#[cfg(test)]
mod tests {
    use super::from_str;
    use crate::session::Fact;

    #[test]
    fn facts_read_as_they_do_with_serde_json() {
        for json in [
            r#""watching""#,
            r#"{"acted":["control","\u00e9t\u00e9 \"1\"\n"]}"#,
            r#"{"frame":[{"place":7,"text":"a","isInView":true,"position":{"after":null,"ancestors":[1,2],"isAside":false}}]}"#,
            r#"{"channel":[3,{"ended":{"declared":"aborted"}}]}"#,
            r#"{"longFrame":{"startTime":12.5,"other":{"a":[1]},"scripts":[{"sourceCharPosition":-1}]}}"#,
            r#"{"shifted":"much"}"#,
            r#"{"acted":["control"]}"#,
            r#"{"frame":[{"text":"a"}]}"#,
            r#""unheardOf""#,
        ] {
            let (ours, theirs) = (from_str::<Fact>(json), serde_json::from_str::<Fact>(json).ok());
            assert_eq!(format!("{ours:?}"), format!("{theirs:?}"), "{json}");
        }
    }
}
