//! AWS's patterns are Java's, the API server's are Go's, and those of `windlass plan` are Rust's.
//! A CRD keeps only a pattern that all three read alike. AWS still checks the others.

/// Go's limit, which also holds for the product of nested counts.
const MOST_REPEATS: u32 = 1000;

pub fn portable(pattern: &str) -> Option<String> {
    check(pattern)?;
    // Only Java's `$` matches before a final line break, which a block of text in YAML has.
    let takes_prose = [".*", ".+", ".{", " ", r"\p{Z"].iter().any(|sign| pattern.contains(sign));
    Some(match pattern.strip_suffix('$').filter(|start| takes_prose && !start.ends_with('\\')) {
        Some(start) => format!(r"{start}\n?$"),
        None => pattern.into(),
    })
}

fn check(mut rest: &str) -> Option<()> {
    // For each open group, the largest product of counts in it.
    let mut groups = vec![1];
    // That product for what a quantifier would repeat, if one may follow.
    let mut operand = None;
    while let Some(sign) = next(&mut rest) {
        operand = match sign {
            '\\' => escape(&mut rest).map(|_| Some(1))?,
            '[' => class(&mut rest).map(|()| Some(1))?,
            // A look-around or a flag fails as a quantifier without an operand.
            '(' => {
                rest = rest.strip_prefix("?:").unwrap_or(rest);
                groups.push(1);
                None
            }
            ')' => Some(groups.pop()?),
            '|' | '^' | '$' => None,
            '*' | '+' | '?' | '{' => {
                let count = if sign == '{' { count(&mut rest)? } else { 1 };
                let product = Some(operand?.max(1) * count).filter(|product| *product <= MOST_REPEATS)?;
                groups.last_mut().map(|most| *most = product.max(*most))?;
                rest = rest.strip_prefix('?').unwrap_or(rest);
                None
            }
            _ => Some(1),
        };
        groups.last_mut().map(|most| *most = operand.unwrap_or(1).max(*most))?;
    }
    (groups.len() == 1).then_some(())
}

fn next(rest: &mut &str) -> Option<char> {
    let sign = rest.chars().next()?;
    *rest = &rest[sign.len_utf8()..];
    Some(sign)
}

/// The larger number of `{1,64}`.
fn count(rest: &mut &str) -> Option<u32> {
    let (counts, after) = rest.split_once('}')?;
    *rest = after;
    let (least, most) = counts.split_once(',').filter(|(_, most)| !most.is_empty()).unwrap_or_else(|| {
        let only = counts.strip_suffix(',').unwrap_or(counts);
        (only, only)
    });
    let (least, most) = (least.parse::<u16>().ok()?, most.parse::<u16>().ok()?);
    (least <= most).then_some(most.into())
}

/// Returns the character that it stands for, or nothing for a class such as `\d`.
fn escape(rest: &mut &str) -> Option<Option<char>> {
    const CATEGORIES: &str = "C L Ll Lm Lo Lt Lu M N Nd Nl No P Pc Pd S Sc Sk Sm So Z Zs Cc";
    match next(rest)? {
        'd' | 'D' | 's' | 'S' | 'w' | 'W' => Some(None),
        'n' => Some(Some('\n')),
        'r' => Some(Some('\r')),
        't' => Some(Some('\t')),
        'x' => {
            let (digits, after) = rest.split_at_checked(2)?;
            *rest = after;
            Some(Some(u8::from_str_radix(digits, 16).ok()?.into()))
        }
        'p' | 'P' => {
            let (category, after) = rest.strip_prefix('{')?.split_once('}')?;
            *rest = after;
            CATEGORIES.split(' ').any(|known| known == category).then_some(None)
        }
        // To Rust these are the ends of a word.
        '<' | '>' => None,
        sign => (sign.is_ascii_punctuation() || sign == ' ').then_some(Some(sign)),
    }
}

/// Refuses nested classes and operations on sets, which Go takes for plain characters.
fn class(rest: &mut &str) -> Option<()> {
    let member = |rest: &mut &str| match next(rest)? {
        '[' | ']' => None,
        sign @ ('&' | '-' | '~') if rest.starts_with(sign) => None,
        '\\' => escape(rest),
        sign => Some(Some(sign)),
    };
    *rest = rest.strip_prefix('^').unwrap_or(rest);
    loop {
        let first = member(rest)?;
        if let (Some(first), Some(after)) = (first, rest.strip_prefix('-').filter(|after| !after.starts_with(']'))) {
            *rest = Some(after).filter(|after| !after.starts_with('-'))?;
            member(rest)?.filter(|last| first <= *last)?;
        }
        if let Some(after) = rest.strip_prefix(']') {
            *rest = after;
            return Some(());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_that_all_read_alike_is_kept() {
        for pattern in
            [r"^[a-zA-Z0-9_\-]{1,255}$", r"(?:a|b)+?\d{12}", r"[\w-.]\p{L}\x20", "[^-a-]{2,}", "(a{10}){100}"]
        {
            assert_eq!(portable(pattern).as_deref(), Some(pattern));
        }
    }

    #[test]
    fn a_pattern_that_one_refuses_or_reads_differently_is_dropped() {
        let refused = [r"^(?!aws:).*", r"(a)\1", r"[\u0020-\u00FF]", r"\p{Alnum}", "a++", "a{1,1024}", "(a{10}b){101}"];
        let misread = ["[a-z&&[^b]]", "[[:alpha:]]", "[+--]", r"\<a", r"a\Z", "a{,3}", "(?i)a"];
        let broken = ["(a", "a)", "[a", "[z-a]", r"[a-\d]", "*", "a\\", "[]"];
        for pattern in refused.iter().chain(&misread).chain(&broken) {
            assert_eq!(portable(pattern), None, "{pattern}");
        }
    }

    #[test]
    fn text_may_end_in_a_line_break_as_it_may_in_java() {
        assert_eq!(portable("^.*$").as_deref(), Some(r"^.*\n?$"));
    }
}
