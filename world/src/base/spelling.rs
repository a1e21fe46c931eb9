//! What a name looks like: the characters that a reader cannot see, and those that pass for others.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::sync::OnceLock;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_script::{Script, UnicodeScript};
use unicode_security::GeneralSecurityProfile;
use unicode_security::general_security_profile::IdentifierType;

use super::Name;

const JOINERS: [char; 2] = ['\u{200c}', '\u{200d}'];

/// What leaves no mark, though Unicode's security data files it otherwise: the separators of lines
/// and paragraphs, Braille's empty cell, and formatting codes that are reserved or deprecated.
const BLANKS: [RangeInclusive<char>; 5] = [
    '\u{2028}'..='\u{2029}',
    '\u{2060}'..='\u{206f}',
    '\u{2800}'..='\u{2800}',
    '\u{fff0}'..='\u{fffb}',
    '\u{e0000}'..='\u{e0fff}',
];

/// Whether `c` leaves no mark. The characters that change the direction of text are among these.
fn is_invisible(c: char) -> bool {
    !c.is_ascii()
        && (JOINERS.contains(&c)
            || BLANKS.iter().any(|blanks| blanks.contains(&c))
            || c.identifier_type() == Some(IdentifierType::Default_Ignorable))
}

/// Whether the invisible `c` shapes the character `before` it, as joiners and variation selectors do in Persian,
/// the scripts of India and emoji. Latin, Greek and Cyrillic letters need neither.
fn shapes(before: char, c: char) -> bool {
    let (is_joiner, is_selector) = (|c| JOINERS.contains(&c), is_combining_mark);
    let script = before.script();
    let takes_shapes = !before.is_ascii()
        && !before.is_whitespace()
        && ![Script::Latin, Script::Greek, Script::Cyrillic].contains(&script);
    (is_joiner(c) || is_selector(c))
        && takes_shapes
        && (!is_invisible(before) || (is_selector(before) && is_joiner(c)))
}

/// `text` without outer spaces, or invisible characters that its script does not need.
pub(crate) fn plain(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if !is_invisible(c) || shown.chars().next_back().is_some_and(|before| shapes(before, c)) {
            shown.push(c);
        }
    }
    shown.trim().to_owned()
}

/// What `text` looks like, as it is written and in lower case. Two texts that share either can be
/// taken for one another.
pub(crate) fn looks(text: &str) -> [String; 2] {
    let skeleton = |text: &str| unicode_security::skeleton(text).collect::<String>();
    let shown: String = text.chars().filter(|c| !is_invisible(*c)).nfkc().collect();
    let shown = shown.split_whitespace().collect::<Vec<_>>().join(" ");
    [Name::fold(&skeleton(&shown)), Name::fold(&shown)].map(|text| skeleton(&text).to_lowercase())
}

/// Each part that a character of a [folded](Name::fold) name can have in that name's [`looks`].
pub(crate) fn looks_of(c: char) -> Cow<'static, [String]> {
    static OF_ASCII: [OnceLock<Vec<String>>; 128] = [const { OnceLock::new() }; 128];
    let work_out = || -> Vec<String> {
        let cases = [c.to_string(), c.to_uppercase().collect()];
        let space = c.is_whitespace().then(|| " ".to_owned());
        cases.iter().flat_map(|text| looks(text)).chain(space).collect()
    };
    match OF_ASCII.get(c as usize) {
        Some(known) => Cow::Borrowed(known.get_or_init(work_out).as_slice()),
        None => Cow::Owned(work_out()),
    }
}
