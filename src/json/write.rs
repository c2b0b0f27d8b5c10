//! Writes a report as JSON text. It cannot fail and formats no floats, so the code that serde derives for it
//! shrinks to a few calls a field.

use serde::ser::{self, Serialize, Serializer};
use std::fmt;

/// Numbers keep this many decimals: a nanosecond, where they are times.
const DECIMALS: u32 = 6;

/// Covers what reports are made of: structs, maps with text keys, lists, plain enums, numbers and text.
/// A number that is not finite, or is past 2^63 millionths, is written as `null`.
pub fn to_text(value: &impl Serialize) -> String {
    let mut writer = Writer(String::new());
    let Ok(()) = value.serialize(&mut writer);
    writer.0
}

struct Writer(String);

#[derive(Debug)]
enum Never {}

impl fmt::Display for Never {
    fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result {
        match *self {}
    }
}

impl std::error::Error for Never {}

impl ser::Error for Never {
    fn custom<T>(_: T) -> Self {
        unreachable!("no part of a report fails to serialize")
    }
}

type Done = Result<(), Never>;

impl Writer {
    /// Writes `text`, after a comma unless it is the first thing in its list or a member's value.
    fn item(&mut self, text: &str) -> &mut Self {
        if !matches!(self.0.as_bytes().last(), None | Some(b'[' | b'{' | b':')) {
            self.0.push(',');
        }
        self.0.push_str(text);
        self
    }

    fn digits(&mut self, value: u64, least: u32) {
        if value >= 10 || least > 1 {
            self.digits(value / 10, least.saturating_sub(1));
        }
        self.0.push(char::from(b'0' + (value % 10) as u8));
    }

    fn close(&mut self, mark: char) -> Done {
        self.0.push(mark);
        Ok(())
    }

    fn key(&mut self, name: &str) {
        let Ok(()) = self.serialize_str(name);
        self.0.push(':');
    }
}

macro_rules! as_numbers {
    ($($method:ident: $type:ty),*) => {
        $(fn $method(self, value: $type) -> Done { self.serialize_f64(value as f64) })*
    };
}

macro_rules! as_null {
    ($($method:ident($($type:ty),*)),*) => {
        $(fn $method(self, $(_: $type),*) -> Done { self.serialize_none() })*
    };
}

impl Serializer for &mut Writer {
    type Ok = ();
    type Error = Never;
    type SerializeSeq = Self;
    type SerializeTupleStruct = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeTuple = Self;
    type SerializeTupleVariant = Self;
    type SerializeStructVariant = Self;

    as_numbers!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64, serialize_f32: f32);
    as_numbers!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64);
    as_null!(
        serialize_char(char),
        serialize_bytes(&[u8]),
        serialize_unit(),
        serialize_unit_struct(&'static str)
    );

    fn serialize_bool(self, value: bool) -> Done {
        self.item(if value { "true" } else { "false" });
        Ok(())
    }

    fn serialize_f64(self, value: f64) -> Done {
        let one = 10_u64.pow(DECIMALS);
        let scaled = (value.abs() * one as f64).round();
        if scaled.is_nan() || scaled >= i64::MAX as f64 {
            return self.serialize_none();
        }
        let (whole, fraction) = (scaled as u64 / one, scaled as u64 % one);
        self.item(if value < 0.0 && scaled > 0.0 { "-" } else { "" }).digits(whole, 1);
        if fraction > 0 {
            self.0.push('.');
            self.digits(fraction, DECIMALS);
        }
        Ok(())
    }

    fn serialize_str(self, text: &str) -> Done {
        self.item("\"");
        for c in text.chars() {
            if matches!(c, ..' ' | '"' | '\\') {
                self.0.push_str("\\u00");
                self.0.extend(
                    [c as u32 / 16, c as u32 % 16]
                        .into_iter()
                        .filter_map(|digit| char::from_digit(digit, 16)),
                );
            } else {
                self.0.push(c);
            }
        }
        self.close('"')
    }

    fn serialize_none(self) -> Done {
        self.item("null");
        Ok(())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        value.serialize(self)
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Done {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Done {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(self, _: &str, _: u32, _: &str, _: &T) -> Done {
        self.serialize_none()
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self, Never> {
        Ok(self.item("["))
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Self, Never> {
        Ok(self.item("["))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self, Never> {
        Ok(self.item("{"))
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Self, Never> {
        Ok(self.item("{"))
    }

    fn serialize_tuple(self, _: usize) -> Result<Self, Never> {
        Ok(self.item("["))
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, _: &str, _: usize) -> Result<Self, Never> {
        Ok(self.item("["))
    }

    fn serialize_struct_variant(self, _: &str, _: u32, _: &str, _: usize) -> Result<Self, Never> {
        Ok(self.item("{"))
    }
}

macro_rules! compound {
    ($($name:ident),+; $closer:literal; $methods:tt) => { $(compound!($name, $closer, $methods);)+ };
    ($name:ident, $closer:literal, { $($method:item)* }) => {
        impl ser::$name for &mut Writer {
            type Ok = ();
            type Error = Never;
            $($method)*
            fn end(self) -> Done { self.close($closer) }
        }
    };
}

compound! { SerializeSeq, SerializeTuple; ']'; {
    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Done { value.serialize(&mut **self) }
}}

compound! { SerializeTupleStruct, SerializeTupleVariant; ']'; {
    fn serialize_field<T: Serialize + ?Sized>(&mut self, value: &T) -> Done { value.serialize(&mut **self) }
}}

compound! { SerializeMap; '}'; {
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Done {
        key.serialize(&mut **self).and(self.close(':'))
    }
    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Done { value.serialize(&mut **self) }
}}

compound! { SerializeStruct, SerializeStructVariant; '}'; {
    fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Done {
        self.key(name);
        value.serialize(&mut **self)
    }
}}
