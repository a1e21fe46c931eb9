//! Making records more alike before they are compressed.
//!
//! A record tends to state its own number and time, the number of one shortly before it, and times
//! shortly after its own. As they stand these never repeat; as distances they mostly do. So each
//! four- or eight-byte number, as bincode marks them, that lies close to the record's is swapped
//! with a value that stands for its distance. Swapping twice undoes it, whatever the bytes mean.
//!
//! Every number here is part of the format.

const FOUR_BYTES: u8 = 0xfc;
const EIGHT_BYTES: u8 = 0xfd;

/// Times up to three days ahead in milliseconds, and where they are moved to.
const AHEAD: u64 = 1 << 28;
const TIMES: u64 = 0xf000_0000;
/// The numbers of the last million records, and where they are moved to.
const BEHIND: u64 = 1 << 20;
const NUMBERS: u64 = TIMES - BEHIND;

/// Filters record `seq`, or undoes that.
pub(super) fn swap_near(record: &mut [u8], seq: u64, time: u64) {
    // No two ranges may overlap, and a number must not outgrow its bytes.
    let short_time = (seq < time && time <= NUMBERS - AHEAD).then_some(time);
    let long_time = (TIMES + AHEAD..u64::MAX - AHEAD).contains(&time).then_some(time);
    let mut rest = record;
    while let Some(at) = memchr::memchr2(FOUR_BYTES, EIGHT_BYTES, rest) {
        let (marker, after) = (rest[at], &mut rest[at + 1..]);
        if marker == FOUR_BYTES {
            let Some((bytes, after)) = after.split_first_chunk_mut() else { return };
            let number = u32::from_le_bytes(*bytes).into();
            let swapped = short_time.and_then(|time| swap_time(number, time));
            let swapped = swapped.or_else(|| swap_seq(number, seq)).unwrap_or(number);
            (*bytes, rest) = ((swapped as u32).to_le_bytes(), after);
        } else {
            let Some((bytes, after)) = after.split_first_chunk_mut() else { return };
            let number = u64::from_le_bytes(*bytes);
            let swapped = long_time.and_then(|time| swap_time(number, time)).unwrap_or(number);
            (*bytes, rest) = (swapped.to_le_bytes(), after);
        }
    }
}

fn swap_time(number: u64, time: u64) -> Option<u64> {
    let moved =
        |from: u64, to: u64| number.checked_sub(from).filter(|&by| by < AHEAD).map(|by| to + by);
    moved(time, TIMES).or_else(|| moved(TIMES, time))
}

fn swap_seq(number: u64, seq: u64) -> Option<u64> {
    let reach = BEHIND.min(seq);
    let is_near = seq.checked_sub(number).is_some_and(|back| back < reach);
    let is_moved = number.checked_sub(NUMBERS).is_some_and(|back| back < reach);
    // Reflecting the one range in the other.
    (seq < NUMBERS && (is_near || is_moved)).then(|| NUMBERS + seq - number)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filtered(mut record: Vec<u8>, seq: u64, time: u64) -> Vec<u8> {
        swap_near(&mut record, seq, time);
        record
    }

    fn stating(numbers: &[u64]) -> Vec<u8> {
        let stated = |&number: &u64| match u32::try_from(number) {
            Ok(short) => [&[FOUR_BYTES][..], &short.to_le_bytes()].concat(),
            Err(_) => [&[EIGHT_BYTES][..], &number.to_le_bytes()].concat(),
        };
        numbers.iter().flat_map(stated).collect()
    }

    /// Sealed volumes depend on these values.
    #[test]
    fn near_numbers_become_distances() {
        for (seq, time) in [(70_000, 9_000_000), (5_000_000, 1_000_000_000)] {
            let record = stating(&[seq, seq - 3, time, time + 500, seq + 1]);
            let expected = stating(&[0xeff0_0000, 0xeff0_0003, 0xf000_0000, 0xf000_01f4, seq + 1]);
            assert_eq!(filtered(record, seq, time), expected);
        }
        let late = filtered(stating(&[(1 << 33) + 2]), 9, 1 << 33);
        assert_eq!(late, [EIGHT_BYTES, 2, 0, 0, 0xf0, 0, 0, 0, 0]);
    }

    #[test]
    fn filtering_twice_gives_the_record_back_at_the_edge_of_every_range() {
        let edges = [0, 5, BEHIND, AHEAD, NUMBERS - AHEAD, NUMBERS, TIMES, 1 << 32, !AHEAD, !0];
        let around = |edge: u64| [edge.wrapping_sub(1), edge, edge.wrapping_add(1)];
        let edges: Vec<_> = edges.into_iter().flat_map(around).collect();
        for (&seq, &time) in edges.iter().flat_map(|seq| edges.iter().map(move |it| (seq, it))) {
            let ends =
                [seq.wrapping_sub(BEHIND), time.wrapping_add(AHEAD), NUMBERS.wrapping_add(seq)];
            let numbers: Vec<_> = ends.into_iter().flat_map(around).chain(edges.clone()).collect();
            let record = [stating(&numbers), vec![FOUR_BYTES, EIGHT_BYTES]].concat();
            assert_eq!(filtered(filtered(record.clone(), seq, time), seq, time), record);
        }
    }
}
