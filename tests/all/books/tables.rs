//! The Parquet files of `export --tables`, read back.

use polars_parquet_format::thrift::protocol::TCompactInputProtocol;
use polars_parquet_format::{ColumnMetaData, FileMetaData, PageHeader, Type};

use super::*;

/// The rows of a file, each a table by the names of its columns.
fn read(file: &[u8]) -> Vec<Value> {
    let (body, end) = file.split_last_chunk::<8>().unwrap();
    assert_eq!([&file[..4], &end[4..]], [b"PAR1"; 2]);
    let footer = &body[body.len() - u32::from_le_bytes(*end.first_chunk().unwrap()) as usize..];
    let whole =
        FileMetaData::read_from_in_protocol(&mut TCompactInputProtocol::new(footer, 1 << 24))
            .unwrap();
    let mut rows = Vec::new();
    for group in whole.row_groups {
        let first = rows.len();
        rows.resize(first + group.num_rows as usize, json!({}));
        for column in group.columns.into_iter().filter_map(|chunk| chunk.meta_data) {
            for (row, cell) in rows[first..].iter_mut().zip(cells(file, &column)) {
                row[&column.path_in_schema[0]] = cell;
            }
        }
    }
    assert_eq!(rows.len() as i64, whole.num_rows);
    rows
}

fn cells(file: &[u8], column: &ColumnMetaData) -> Vec<Value> {
    let mut chunk =
        &file[column.data_page_offset as usize..][..column.total_compressed_size as usize];
    let header =
        PageHeader::read_from_in_protocol(&mut TCompactInputProtocol::new(&mut chunk, 1 << 24))
            .unwrap();
    assert_eq!(chunk.len(), header.compressed_page_size as usize);
    let page = zstd::bulk::decompress(chunk, header.uncompressed_page_size as usize).unwrap();
    let mut rest = &page[..];
    let (mut levels, mut is_present) = (counted(&mut rest), Vec::new());
    while let Some(head) = levels.split_off_first() {
        assert_eq!(head & 0x81, 1, "a short run of packed bits");
        is_present.extend(bits(levels.split_off(..usize::from(head >> 1)).unwrap()));
    }
    let mut flags = bits(rest);
    let mut next = || match column.type_ {
        Type::BOOLEAN => json!(flags.next()),
        Type::INT64 => json!(i64::from_le_bytes(rest.split_off(..8).unwrap().try_into().unwrap())),
        _ => json!(str::from_utf8(counted(&mut rest)).unwrap()),
    };
    is_present[..column.num_values as usize]
        .iter()
        .map(|is| if *is { next() } else { json!(null) })
        .collect()
}

/// Takes a length, and that many bytes.
fn counted<'a>(bytes: &mut &'a [u8]) -> &'a [u8] {
    let length = u32::from_le_bytes(bytes.split_off(..4).unwrap().try_into().unwrap());
    bytes.split_off(..length as usize).unwrap()
}

fn bits(bytes: &[u8]) -> impl Iterator<Item = bool> {
    bytes.iter().flat_map(|byte| (0..8).map(move |bit| byte >> bit & 1 == 1))
}

#[test]
fn the_tables_hold_what_the_other_commands_tell() {
    let world = played(FARMING);
    let orders = [
        json!({ "command": "grant", "lord": "bob", "gold": 3 }),
        json!({ "command": "recall", "by": "bob", "army": "none" }),
    ];
    world.feed(&["send", "w"], format!("{}\n{}\n", orders[0], orders[1]).repeat(300));
    let written = ask(&world, "export --tables out/new");
    let [records, orders, battles, movements] =
        ["records", "orders", "battles", "movements"].map(|name| {
            let rows = read(&std::fs::read(world.path(format!("out/new/{name}.parquet"))).unwrap());
            assert_eq!(written["tables"][name]["rows"], rows.len());
            rows
        });
    let json_in = |cell: &Value| serde_json::from_str::<Value>(cell.as_str().unwrap()).unwrap();

    let log = world.run(&["log", "w", "--json"]).ok();
    assert_eq!(log.lines().count(), records.len());
    for (line, row) in log.lines().zip(&records) {
        let told: Value = serde_json::from_str(line).unwrap();
        ["seq", "time", "cause", "text"].iter().for_each(|key| assert_eq!(row[key], told[key]));
        assert_eq!(json_in(&row["events"]), told["events"]);
        assert_eq!(row["input"] == "order", told["order"].is_object());
    }

    assert_eq!(orders.len(), 602);
    let gist = |row: &Value| {
        json!([row["lord"], row["command"], row["ok"], row["code"], json_in(&row["fields"])])
    };
    assert_eq!(
        gist(&orders[600]),
        json!([null, "grant", true, null, { "lord": "bob", "gold": 3 }])
    );
    assert_eq!(
        gist(&orders[601]),
        json!(["bob", "recall", false, "unknown_name", { "army": "none" }])
    );

    let report = ask(&world, "state battles/1");
    assert_eq!((battles.len(), &battles[0]["defender_lord"]), (1, &json!("bob")));
    assert_eq!(json_in(&battles[0]["loot_by_good"]), report["loot"]);

    for (holder, holding, item) in [
        ("lords/bob", "gold", ""),
        ("lords/alice", "renown", ""),
        ("villages/Ashford", "stores", "bread"),
        ("villages/Bobton", "troops", "militia"),
    ] {
        let is_of = |row: &&Value| {
            row["holder"] == holder
                && row["holding"] == holding
                && (item.is_empty() || row["item"] == item)
        };
        let held: i64 = movements.iter().filter(is_of).map(|row| sum(&row["amount"])).sum();
        assert_eq!(ask(&world, &format!("state {holder}/{holding}/{item}")), held);
    }
}

#[test]
fn a_folder_that_cannot_be_made_is_named() {
    let world = played(FARMING);
    world.write("taken", "mine");
    world.run(&["export", "w", "--tables", "taken"]).fails(2, &["cannot write taken"]);
}
