//! Numbers in a table, whose decimal mark may be a point or a comma.
//!
//! `1,250` and `1.250` each mean 1.25 in one country and 1250 in another. They are read as 1.25, and the table
//! is refused unless the rest of it bears that out.

const FIXED_SPACES: [char; 2] = ['\u{a0}', '\u{202f}'];

/// What the numbers so far have shown about one of the two marks.
#[derive(Default)]
struct Mark {
    is_decimal_somewhere: bool,
    /// The first number in which it may set thousands apart, with that one's place.
    doubtful: Option<(u64, String)>,
}

#[derive(Default)]
pub struct Numbers {
    point: Mark,
    comma: Mark,
}

impl Numbers {
    /// A finite number. `place` is kept, in case it turns out to be in doubt.
    pub fn parse(&mut self, text: &str, place: u64) -> Option<f64> {
        // The typographer's minus, which spreadsheets in some countries write.
        if let Some(magnitude) =
            text.strip_prefix('−').filter(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
        {
            return self.parse(magnitude, place).map(|number| -number);
        }
        // French spreadsheets set thousands apart with a space that does not break.
        if !text.is_ascii() && text.contains(FIXED_SPACES) {
            return self.parse(&text.replace(FIXED_SPACES, ""), place);
        }
        let Some(last_mark) = text.bytes().rposition(|byte| byte == b'.' || byte == b',') else {
            return finite(text);
        };
        let (whole, fraction) = (&text[..last_mark], &text[last_mark + 1..]);
        let is_point = text.as_bytes()[last_mark] == b'.';
        let (mark, other_mark) = if is_point { (&mut self.point, ',') } else { (&mut self.comma, '.') };
        if whole.contains(other_mark) {
            mark.is_decimal_somewhere = true;
            let mut groups = whole.split(other_mark);
            let is_grouped = groups.next().is_some_and(is_first_group) && groups.all(is_later_group);
            return finite(&format!("{}.{fraction}", whole.replace(other_mark, ""))).filter(|_| is_grouped);
        }
        if is_first_group(whole) && is_later_group(fraction) {
            mark.doubtful.get_or_insert_with(|| (place, text.into()));
        } else {
            mark.is_decimal_somewhere = true;
        }
        if is_point { finite(text) } else { finite(&format!("{whole}.{fraction}")) }
    }

    /// A number that may have been misread, with its place. `usual_mark` is the one that such a table usually has.
    pub fn doubt(&self, usual_mark: char) -> Option<&(u64, String)> {
        for (own, other, mark) in [(&self.point, &self.comma, '.'), (&self.comma, &self.point, ',')] {
            let is_borne_out = own.is_decimal_somewhere || mark == usual_mark;
            if own.doubtful.is_some() && (other.is_decimal_somewhere || !is_borne_out) {
                return own.doubtful.as_ref();
            }
        }
        None
    }
}

fn finite(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

fn is_first_group(text: &str) -> bool {
    let digits = text.trim_start_matches(['-', '+']);
    (1..=3).contains(&digits.len())
        && !digits.starts_with('0')
        && digits.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_later_group(text: &str) -> bool {
    text.len() == 3 && text.bytes().all(|byte| byte.is_ascii_digit())
}
