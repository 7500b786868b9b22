//! The numbers of one line. Most of the time that reading takes is spent here.

const POWERS_OF_TEN: [f64; 9] = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8];

fn parts(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b',' | b';')
}

/// Appends the numbers of the first line, and returns the lines after it or the word that is no number.
pub(crate) fn read_line<'a>(text: &'a str, values: &mut Vec<f32>) -> Result<&'a str, &'a str> {
    let bytes = text.as_bytes();
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        if let Some((value, length)) = bytes[at..].first_chunk().and_then(plain_decimal) {
            values.push(value);
            at += length;
            continue;
        }
        if parts(byte) {
            at += 1;
            continue;
        }
        if byte == b'\n' || byte == b'#' {
            return Ok(text[at..].split_once('\n').map_or("", |(_, rest)| rest));
        }
        // Fixed-width columns leave no space before a minus.
        let ends = |length: usize| {
            bytes.get(at + length).is_none_or(|&next| parts(next) || matches!(next, b'\n' | b'-' | 128..))
        };
        match fast_float2::parse_partial::<f64, _>(&bytes[at..]) {
            Ok((value, length)) if (value as f32).is_finite() && ends(length) => {
                values.push(value as f32);
                at += length;
            }
            _ => match text[at..].strip_prefix(char::is_whitespace) {
                Some(rest) => at = text.len() - rest.len(),
                None => return Err(text[at..].split_whitespace().next().unwrap_or_default()),
            },
        }
    }
    Ok("")
}

/// A number such as `-12.3456` and the space after it, with their length. Every other form is left to the general
/// parser. It reads eight digits at a time, since a loop over them would be mispredicted at each number's end.
#[inline(always)]
fn plain_decimal(bytes: &[u8; 24]) -> Option<(f32, usize)> {
    let is_negative = bytes[0] == b'-';
    let start = usize::from(is_negative);
    let (whole, whole_length) = leading_digits(bytes[start..].first_chunk()?);
    let point = start + whole_length;
    if whole_length == 0 || bytes[point] != b'.' {
        return (whole_length > 0 && bytes[point] == b' ').then(|| (signed(whole as f32, is_negative), point + 1));
    }
    let (fraction, fraction_length) = leading_digits(bytes[point + 1..].first_chunk()?);
    let (end, power) = (point + 1 + fraction_length, POWERS_OF_TEN[fraction_length]);
    // Up to 15 digits are exact in double precision, so the one division rounds as the general parser does.
    (bytes[end] == b' ' && whole_length < 8)
        .then(|| (signed(((f64::from(whole) * power + f64::from(fraction)) / power) as f32, is_negative), end + 1))
}

#[inline(always)]
fn signed(size: f32, is_negative: bool) -> f32 {
    f32::from_bits(size.to_bits() | u32::from(is_negative) << 31)
}

/// The value of the digits that `bytes` begin with, and how many they are.
#[inline(always)]
fn leading_digits(bytes: &[u8; 8]) -> (u32, usize) {
    const EACH: u64 = u64::MAX / 255;
    let digits = u64::from_le_bytes(*bytes) ^ (EACH * 0x30);
    let is_other = (digits.wrapping_add(EACH * 0x76) | digits) & (EACH * 0x80);
    let count = is_other.trailing_zeros() / 8;
    // Neighbours join into numbers of two digits, then four, then eight.
    let ones = digits.unbounded_shl(64 - 8 * count);
    let twos = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    ((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32, count as usize)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn the_quick_way_gives_what_the_standard_library_does(words in prop::collection::vec("-?[0-9]{1,10}(\\.[0-9]{0,10})?(e-?[0-9])?", 0..40)) {
            let (line, mut values) = (words.join(" ") + "\nrest", Vec::new());
            prop_assert_eq!(super::read_line(&line, &mut values), Ok("rest"));
            let expected: Vec<u32> = words.iter().map(|word| (word.parse::<f64>().unwrap() as f32).to_bits()).collect();
            prop_assert_eq!(values.into_iter().map(f32::to_bits).collect::<Vec<_>>(), expected);
        }
    }
}
