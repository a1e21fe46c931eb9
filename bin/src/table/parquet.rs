//! Writing a flat table as Parquet: each column of a row group is one plain page under zstd.

use std::io::{self, Write};

use polars_parquet_format::thrift::protocol::TCompactOutputProtocol;
use polars_parquet_format::{
    ColumnChunk, ColumnMetaData, CompressionCodec, ConvertedType, DataPageHeader, Encoding,
    FieldRepetitionType, FileMetaData, PageHeader, PageType, RowGroup, SchemaElement, Type,
};
use serde_json::Value;

use super::{Column, Kind};

const MAGIC: &[u8] = b"PAR1";
/// A row group ends at either of these.
const GROUP_ROWS: usize = 1 << 17;
const GROUP_BYTES: usize = 1 << 25;

/// A file under way. It is not whole until [`finish`](Writer::finish).
pub(crate) struct Writer<W> {
    out: W,
    written: i64,
    columns: &'static [Column],
    pages: Vec<Page>,
    groups: Vec<RowGroup>,
}

#[derive(Default)]
struct Page {
    is_present: Vec<bool>,
    flags: Vec<bool>,
    values: Vec<u8>,
}

impl<W: Write> Writer<W> {
    pub fn new(mut out: W, columns: &'static [Column]) -> io::Result<Writer<W>> {
        out.write_all(MAGIC)?;
        let pages = columns.iter().map(|_| Page::default()).collect();
        Ok(Writer { out, written: MAGIC.len() as i64, columns, pages, groups: Vec::new() })
    }

    pub fn add(&mut self, row: &[Value]) -> io::Result<()> {
        assert_eq!(row.len(), self.columns.len(), "a row has a cell for each column");
        for ((page, &(name, kind)), cell) in self.pages.iter_mut().zip(self.columns).zip(row) {
            let misfit = || io::Error::other(format!("the column {name} cannot hold {cell}"));
            page.add(kind, cell).ok_or_else(misfit)?;
        }
        let bytes: usize = self.pages.iter().map(|page| page.values.len()).sum();
        if self.rows() >= GROUP_ROWS || bytes >= GROUP_BYTES { self.end_group() } else { Ok(()) }
    }

    /// Writes the footer, and says how many rows there are.
    pub fn finish(mut self) -> io::Result<u64> {
        if self.rows() > 0 {
            self.end_group()?;
        }
        let count = Some(self.columns.len() as i32);
        let root = SchemaElement { num_children: count, ..element("schema") };
        let leaves = self.columns.iter().map(|&(name, kind)| SchemaElement {
            type_: Some(types(kind).0),
            converted_type: types(kind).1,
            repetition_type: Some(FieldRepetitionType::OPTIONAL),
            ..element(name)
        });
        let description = FileMetaData {
            version: 1,
            schema: [root].into_iter().chain(leaves).collect(),
            num_rows: self.groups.iter().map(|group| group.num_rows).sum(),
            row_groups: self.groups,
            key_value_metadata: None,
            created_by: Some(concat!("holdfast version ", env!("CARGO_PKG_VERSION")).into()),
            column_orders: None,
            encryption_algorithm: None,
            footer_signing_key_metadata: None,
        };
        let mut footer = Vec::new();
        let mut thrift = TCompactOutputProtocol::new(&mut footer);
        description.write_to_out_protocol(&mut thrift).map_err(io::Error::other)?;
        let length = size(&footer)?.to_le_bytes();
        self.out.write_all(&[&footer[..], &length, MAGIC].concat())?;
        self.out.flush().map(|()| description.num_rows as u64)
    }

    fn rows(&self) -> usize {
        self.pages[0].is_present.len()
    }

    fn end_group(&mut self) -> io::Result<()> {
        let rows = self.rows() as i64;
        let chunks = (0..self.columns.len()).map(|column| self.write_page(column));
        let chunks: Vec<ColumnMetaData> = chunks.collect::<io::Result<_>>()?;
        let total_byte_size = chunks.iter().map(|chunk| chunk.total_uncompressed_size).sum();
        let listed = |chunk| ColumnChunk {
            file_path: None,
            file_offset: 0,
            meta_data: Some(chunk),
            offset_index_offset: None,
            offset_index_length: None,
            column_index_offset: None,
            column_index_length: None,
            crypto_metadata: None,
            encrypted_column_metadata: None,
        };
        self.groups.push(RowGroup {
            columns: chunks.into_iter().map(listed).collect(),
            total_byte_size,
            num_rows: rows,
            sorting_columns: None,
            file_offset: None,
            total_compressed_size: None,
            ordinal: None,
        });
        Ok(())
    }

    fn write_page(&mut self, column: usize) -> io::Result<ColumnMetaData> {
        let ((name, kind), page) = (self.columns[column], std::mem::take(&mut self.pages[column]));
        let (rows, plain) = (page.is_present.len() as i32, page.into_bytes());
        let packed = zstd::bulk::compress(&plain, zstd::DEFAULT_COMPRESSION_LEVEL)?;
        let header = PageHeader {
            type_: PageType::DATA_PAGE,
            uncompressed_page_size: size(&plain)?,
            compressed_page_size: size(&packed)?,
            crc: None,
            data_page_header: Some(DataPageHeader {
                num_values: rows,
                encoding: Encoding::PLAIN,
                definition_level_encoding: Encoding::RLE,
                repetition_level_encoding: Encoding::RLE,
                statistics: None,
            }),
            index_page_header: None,
            dictionary_page_header: None,
            data_page_header_v2: None,
        };
        let mut head = Vec::new();
        let mut thrift = TCompactOutputProtocol::new(&mut head);
        header.write_to_out_protocol(&mut thrift).map_err(io::Error::other)?;
        self.out.write_all(&head).and_then(|()| self.out.write_all(&packed))?;
        let (start, stored) = (self.written, (head.len() + packed.len()) as i64);
        self.written += stored;
        Ok(ColumnMetaData {
            type_: types(kind).0,
            encodings: vec![Encoding::PLAIN, Encoding::RLE],
            path_in_schema: vec![name.into()],
            codec: CompressionCodec::ZSTD,
            num_values: rows.into(),
            total_uncompressed_size: (head.len() + plain.len()) as i64,
            total_compressed_size: stored,
            key_value_metadata: None,
            data_page_offset: start,
            index_page_offset: None,
            dictionary_page_offset: None,
            statistics: None,
            encoding_stats: None,
            bloom_filter_offset: None,
            bloom_filter_length: None,
            size_statistics: None,
        })
    }
}

impl Page {
    fn add(&mut self, kind: Kind, cell: &Value) -> Option<()> {
        self.is_present.push(!cell.is_null());
        let mut add_text = |text: &str| {
            self.values.extend(u32::try_from(text.len()).ok()?.to_le_bytes());
            self.values.extend_from_slice(text.as_bytes());
            Some(())
        };
        match kind {
            _ if cell.is_null() => {}
            Kind::Json if !cell.is_string() => add_text(&cell.to_string())?,
            Kind::Text | Kind::Json => add_text(cell.as_str()?)?,
            Kind::Flag => self.flags.push(cell.as_bool()?),
            Kind::Whole | Kind::Date => self.values.extend(cell.as_i64()?.to_le_bytes()),
        }
        Some(())
    }

    /// Which rows have a value, and then those values.
    fn into_bytes(self) -> Vec<u8> {
        // A run of packed bits is headed by twice its length and 1, which up to here is one byte.
        const LONGEST_RUN: usize = 63;
        let mut levels = Vec::new();
        for run in bits(&self.is_present).chunks(LONGEST_RUN) {
            levels.push(run.len() as u8 * 2 + 1);
            levels.extend_from_slice(run);
        }
        let length = (levels.len() as u32).to_le_bytes();
        [&length[..], &levels, &bits(&self.flags), &self.values].concat()
    }
}

/// Eight to a byte, the first in the lowest bit.
fn bits(flags: &[bool]) -> Vec<u8> {
    let byte = |eight: &[bool]| eight.iter().rfold(0, |byte, flag| byte * 2 + u8::from(*flag));
    flags.chunks(8).map(byte).collect()
}

fn size(bytes: &[u8]) -> io::Result<i32> {
    i32::try_from(bytes.len()).map_err(io::Error::other)
}

fn types(kind: Kind) -> (Type, Option<ConvertedType>) {
    match kind {
        Kind::Whole => (Type::INT64, None),
        Kind::Flag => (Type::BOOLEAN, None),
        Kind::Text => (Type::BYTE_ARRAY, Some(ConvertedType::UTF8)),
        Kind::Json => (Type::BYTE_ARRAY, Some(ConvertedType::JSON)),
        Kind::Date => (Type::INT64, Some(ConvertedType::TIMESTAMP_MILLIS)),
    }
}

fn element(name: &str) -> SchemaElement {
    SchemaElement {
        type_: None,
        type_length: None,
        repetition_type: None,
        name: name.into(),
        num_children: None,
        converted_type: None,
        scale: None,
        precision: None,
        field_id: None,
        logical_type: None,
    }
}
