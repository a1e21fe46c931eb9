//! The JSON Schemas that no derive can give: those of types that are read or written by hand.

use std::borrow::Cow;

use utoipa::openapi::schema::ArrayItems;
use utoipa::openapi::{AllOfBuilder, ArrayBuilder, ObjectBuilder, Ref, RefOr, Schema, Type};
use utoipa::{PartialSchema, ToSchema};

use crate::castle::{self, Bonus, Bonuses, MAX_SIZE, Point, Tile};
use crate::skirmish::Hex;
use crate::{Fixed, Key, Side};

macro_rules! schemas {
    ($($type:ident as $name:literal = $schema:expr;)*) => {$(
        #[doc(hidden)]
        impl PartialSchema for $type {
            fn schema() -> RefOr<Schema> {
                $schema.into()
            }
        }

        #[doc(hidden)]
        impl ToSchema for $type {
            fn name() -> Cow<'static, str> {
                $name.into()
            }
        }
    )*};
}

schemas! {
    Key as "Key" = of_type(Type::String);
    Fixed as "Fixed" = of_type(Type::Number);
    Side as "Side" = of_type(Type::String).enum_values(Some(Side::BOTH.map(|it| it.to_string())));
    Tile as "CastleTile" = pair(
        of_type(Type::Integer).minimum(Some(0)).maximum(Some(MAX_SIZE - 1)),
        "A tile, as `[x, y]` from the north-west corner.",
    );
    Point as "CastlePoint" = pair(
        of_type(Type::Number),
        "A place, as `[x, y]`. Whole numbers are the middles of tiles.",
    );
    Hex as "SkirmishHex" = pair(
        of_type(Type::Integer),
        "A hex, as `[column, row]` from the north-west corner. Odd rows sit half a hex to the east.",
    );
    Bonuses as "CastleBonuses" = bonuses();
}

fn of_type(kind: Type) -> ObjectBuilder {
    ObjectBuilder::new().schema_type(kind)
}

fn pair(each: ObjectBuilder, description: &str) -> ArrayBuilder {
    let list = ArrayBuilder::new().items(each).description(Some(description));
    list.min_items(Some(2)).max_items(Some(2))
}

fn bonuses() -> ObjectBuilder {
    let names: Vec<&str> = Bonus::all().map(Bonus::name).collect();
    let pattern = format!("^({}|(attack|defence)_of_.+)$", names.join("|"));
    let table = ObjectBuilder::new()
        .description(Some(
            "Shares by name: 0.15 is +15%. `attack_of_UNIT` and `defence_of_UNIT` are for one unit.",
        ))
        .property_names(Some(of_type(Type::String).pattern(Some(pattern))))
        .additional_properties(Some(Fixed::schema()));
    names.into_iter().fold(table, |table, name| table.property(name, Fixed::schema()))
}

/// Stands for `(u32, castle::Event)`, since the derive leaves out what a tuple's parts refer to.
pub(crate) struct TimedEvent;

impl PartialSchema for TimedEvent {
    fn schema() -> RefOr<Schema> {
        let event = Ref::from_schema_name(castle::Event::name());
        let event = Schema::AllOf(AllOfBuilder::new().item(event).build());
        ArrayBuilder::new()
            .description(Some("A tick, and what happened in it."))
            .prefix_items([Schema::from(u32::schema()), event])
            .items(ArrayItems::False)
            .min_items(Some(2))
            .into()
    }
}

impl ToSchema for TimedEvent {
    fn name() -> Cow<'static, str> {
        "CastleTimedEvent".into()
    }

    fn schemas(components: &mut Vec<(String, RefOr<Schema>)>) {
        components.push((castle::Event::name().into(), castle::Event::schema()));
        castle::Event::schemas(components);
    }
}
