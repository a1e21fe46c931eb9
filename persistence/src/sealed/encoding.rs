//! Making a sealed file from a volume's blocks. None of these numbers is part of the format.

use std::io;

use zstd::bulk::{Compressor, compress};
use zstd::dict::EncoderDictionary;

use super::frame::strip;
use super::pieces::unseal;
use super::table::assemble;
use crate::block::blocks;
use crate::compression::new_dictionary;
use crate::copies::Sound;
use crate::index::collect_notes;

/// A frame is closed once it has this much, stripped.
const FRAME_BYTES: usize = 24 << 10;
/// The dictionary takes the first `SAMPLE_BYTES` of every `SAMPLED_EVERY`. A larger one compresses
/// better, and delays the first read from its volume.
const SAMPLE_BYTES: usize = 4 << 10;
const SAMPLED_EVERY: usize = 10 * SAMPLE_BYTES;
const LARGEST_DICTIONARY: usize = 1 << 20;

/// How hard to compress.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Effort {
    Full,
    /// For when volumes fill faster than they are sealed.
    Hasty,
}

/// The sealed file for a volume. It has been decoded again, and gives the same bytes.
pub(crate) fn encode(volume: u32, sound: &Sound, effort: Effort) -> io::Result<Vec<u8>> {
    let level = match effort {
        Effort::Full => 7,
        Effort::Hasty => 2,
    };
    let (mut stripped, mut cuts, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    let (mut before, mut cut) = (sound.start, 0);
    for (header, block) in blocks(&sound.bytes) {
        strip(&header, block, &before, &mut stripped);
        if header.has_notes {
            collect_notes(&header, block, &mut notes);
        }
        before = header.after;
        if stripped.len() - cut >= FRAME_BYTES || before == sound.end {
            cuts.push((cut..stripped.len(), before));
            cut = stripped.len();
        }
    }

    let mut dictionary = new_dictionary();
    let samples = stripped.chunks_exact(SAMPLED_EVERY).take(LARGEST_DICTIONARY / SAMPLE_BYTES);
    samples.for_each(|stretch| dictionary.extend_from_slice(&stretch[..SAMPLE_BYTES]));
    let prepared = EncoderDictionary::copy(&dictionary, level);
    let mut compressor = Compressor::with_prepared_dictionary(&prepared)?;
    let frames =
        cuts.into_iter().map(|(range, end)| Ok((compressor.compress(&stripped[range])?, end)));
    let frames = frames.collect::<io::Result<Vec<_>>>()?;

    let file = assemble(volume, sound.start, &compress(&dictionary, level)?, &frames, &notes)?;
    match unseal(&file, volume, sound.start).bytes == sound.bytes {
        true => Ok(file),
        false => Err(io::Error::other("it does not decode to the bytes that it was made from")),
    }
}
